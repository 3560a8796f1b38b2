/* The compilation units of a binary, read as they are needed.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/units.h"

#include "common/error.h"

#include <ctype.h>
#include <dwarf.h>

struct unit_range
{
  uint64_t address, end;
  size_t unit;
};

struct unit_index
{
  struct unit *units;        /* An stb array.  */
  struct unit_range *ranges; /* An stb array, by address.  */
};

/* Return the major version in PRODUCER, which reads "GNU C17 12.2.0 ...", or
   0 if that is not GCC.  */
static uint32_t
gcc_version (const char *producer)
{
  if (!producer || !starts_with (producer, "GNU ")
      || starts_with (producer, "GNU AS "))
    return 0;
  for (const char *space = producer; (space = strchr (space, ' ')); space++)
    if (isdigit ((unsigned char)space[1]))
      return strtoul (space, NULL, 10);
  return 0;
}

/* Find the other part of a split UNIT, and read what is known of it all.  */
static bool
open_unit (struct binary *binary, struct unit *unit)
{
  if (unit->is_open)
    return !unit->is_missing;
  unit->is_open = true;
  uint8_t type = 0;
  dwarf_cu_info (unit->top.cu, NULL, &type, NULL, &unit->root, NULL, NULL,
                 NULL);
  if (type != DW_UT_skeleton)
    unit->root = unit->top;
  unit->is_missing = !unit->root.addr;
  if (unit->is_missing)
    return false;
  unit->name = unit_source_name (binary, &unit->root);
  unit->compiler
      = gcc_version (string_attribute (&unit->root, DW_AT_producer));
  return true;
}

static int
compare_ranges (const void *left, const void *right)
{
  const struct unit_range *a = left, *b = right;
  /* The first unit comes last, where a search finds it.  */
  return a->address != b->address ? COMPARE (a->address, b->address)
                                  : COMPARE (b->unit, a->unit);
}

static bool
is_code (const struct binary *binary, uint64_t address)
{
  const struct section *section = binary_section_at (binary, address);
  return section && section->is_code;
}

/* Add the unit TOP to INDEX, if it has code.  Its own ranges are read because
   Clang leaves its units out of .debug_aranges.  */
static void
index_unit (const struct binary *binary, struct unit_index *index,
            Dwarf_Die *top)
{
  size_t before = arrlenu (index->ranges);
  struct unit_range range = { .unit = arrlenu (index->units) };
  Dwarf_Addr base;
  for (ptrdiff_t at = 0;
       (at = dwarf_ranges (top, at, &base, &range.address, &range.end)) > 0;)
    if (range.address < range.end && is_code (binary, range.address))
      arrput (index->ranges, range);
  if (arrlenu (index->ranges) > before)
    arrput (index->units, (struct unit){ .top = *top });
}

struct error *
unit_index_new (struct binary *binary, const struct elf_file *debug,
                struct unit_index **result)
{
  struct unit_index *index = *result = XCNEW (struct unit_index);
  Dwarf_Die top;
  int status;
  for (Dwarf_CU *cu = NULL; (status = dwarf_get_units (debug->dwarf, cu, &cu,
                                                       NULL, NULL, &top, NULL))
                            == 0;)
    if (top.addr)
      index_unit (binary, index, &top);
  ARRAY_SORT (index->ranges, compare_ranges);

  if (status < 0)
    return error_new ("%s: cannot read the debug information: %s; copy or "
                      "build the file again",
                      debug->path, dwarf_errmsg (-1));
  if (!index->units)
    return error_new ("%s: no debug information for any of its code; build "
                      "it with -g and record again",
                      debug->path);
  ARRAY_FOR_EACH (unit, index->units)
    if (open_unit (binary, unit))
      return NULL;
  return binary_check_split_units (binary);
}

struct error *
binary_check_split_units (const struct binary *binary)
{
  const char *first = NULL;
  size_t count = 0;
  if (binary->units)
    ARRAY_FOR_EACH (unit, binary->units->units)
      if (unit->is_missing && count++ == 0
          && !(first = string_attribute (&unit->top, DW_AT_dwo_name)))
        first = string_attribute (&unit->top, DW_AT_GNU_dwo_name);
  if (count == 0)
    return NULL;
  return error_new ("%s: split debug information is missing or out of date "
                    "for %zu unit%s, starting with %s; put the .dwo files "
                    "beside the binary or where they were built (a .dwp file "
                    "needs elfutils 0.191)",
                    binary_path (binary), count, count == 1 ? "" : "s",
                    first ? first : "one without a name");
}

void
unit_index_free (struct unit_index *index)
{
  if (!index)
    return;
  ARRAY_FOR_EACH (unit, index->units)
    {
      arrfree (unit->functions);
      arrfree (unit->codeless);
    }
  arrfree (index->units);
  arrfree (index->ranges);
  free (index);
}

struct unit *
unit_of_symbol (struct binary *binary, const struct symbol *symbol)
{
  if (binary->debug_error)
    return NULL;
  const struct unit_range *range
      = LAST_UP_TO (binary->units->ranges, symbol->address);
  if (!range || symbol->address >= range->end)
    return NULL;
  struct unit *unit = &binary->units->units[range->unit];
  return open_unit (binary, unit) ? unit : NULL;
}
