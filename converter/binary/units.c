/* The compilation units of a binary, read as they are needed.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/units.h"

#include "common/util/error.h"

#include <ctype.h>
#include <dwarf.h>

struct unit_range
{
  uint64_t address, end;
  size_t unit;
};

struct unit_index
{
  struct dwarf_unit *units;  /* An stb array.  */
  struct unit_range *ranges; /* An stb array, by address.  */
  const char *failure;       /* Why some units may be missing, or null.  */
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
open_unit (struct binary *binary, struct dwarf_unit *unit)
{
  if (unit->is_open)
    return !unit->is_missing;
  unit->is_open = true;
  uint8_t type = 0;
  if (dwarf_cu_info (unit->top.cu, NULL, &type, NULL, &unit->root, NULL, NULL,
                     NULL))
    note_dwarf_failure (binary, &unit->top, "unit");
  if (type != DW_UT_skeleton)
    unit->root = unit->top;
  unit->is_missing = !unit->root.addr;
  if (unit->is_missing)
    return false;
  unit->name = unit_source_name (binary, &unit->root);
  unit->compiler
      = gcc_version (string_attribute (binary, &unit->root, DW_AT_producer));
  unit->failure = take_dwarf_failure (binary);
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

/* Add the unit TOP to INDEX, if it has code.  Its own ranges are read because
   Clang leaves its units out of .debug_aranges.  */
static void
index_unit (struct binary *binary, struct unit_index *index, Dwarf_Die *top)
{
  size_t before = arrlenu (index->ranges);
  AUTO_ARRAY struct address_range *ranges = entry_ranges (binary, top);
  ARRAY_FOR_EACH (range, ranges)
    if (range->start < range->end && binary_is_code (binary, range->start))
      arrput (index->ranges, ((struct unit_range){ range->start, range->end,
                                                   arrlenu (index->units) }));
  if (arrlenu (index->ranges) > before)
    arrput (index->units, (struct dwarf_unit){ .top = *top });
}

static void
note_unknown_unit (struct binary *binary, Dwarf_Half version, uint8_t type)
{
  AUTO_FREE char *message
      = xasprintf ("%s: libdw cannot read a unit of DWARF version %u and type "
                   "%u; build it with -gdwarf-5",
                   binary_debug_file (binary)->path, version, type);
  binary->dwarf_failure = map_intern (&binary->strings, message);
}

struct error *
unit_index_new (struct binary *binary)
{
  const struct elf_file *debug = binary_debug_file (binary);
  struct unit_index *index = binary->units = XCNEW (struct unit_index);
  Dwarf_Die top;
  Dwarf_Half version;
  uint8_t type;
  int status;
  for (Dwarf_CU *cu = NULL;
       (status
        = dwarf_get_units (debug->dwarf, cu, &cu, &version, &type, &top, NULL))
       == 0;)
    if (top.addr)
      index_unit (binary, index, &top);
    else
      note_unknown_unit (binary, version, type);
  ARRAY_SORT (index->ranges, compare_ranges);
  index->failure = take_dwarf_failure (binary);

  if (status < 0)
    return error_new ("%s: cannot read the debug information: %s; copy or "
                      "build the file again",
                      debug->path, dwarf_errmsg (-1));
  if (!index->units && index->failure)
    return error_new ("%s", index->failure);
  binary->debug_drop_reason = DROP_NO_DEBUG_INFO;
  if (!index->units)
    return error_new ("%s: no debug information for any of its code; build "
                      "it with -g and record again",
                      debug->path);
  ARRAY_FOR_EACH (unit, index->units)
    if (open_unit (binary, unit))
      return NULL;
  return binary_check_split_units (binary);
}

static const char *
split_file_name (Dwarf_Die *skeleton)
{
  Dwarf_Attribute found;
  const char *name = NULL;
  if (dwarf_attr (skeleton, DW_AT_dwo_name, &found)
      || dwarf_attr (skeleton, DW_AT_GNU_dwo_name, &found))
    name = dwarf_formstring (&found);
  return name ? name : "one without a name";
}

struct error *
binary_check_split_units (const struct binary *binary)
{
  const char *first = NULL;
  size_t count = 0;
  if (binary->units)
    ARRAY_FOR_EACH (unit, binary->units->units)
      if (unit->is_missing && count++ == 0)
        first = split_file_name (&unit->top);
  if (count == 0)
    return NULL;
  return error_new ("%s: split debug information is missing or out of date "
                    "for %zu unit%s, starting with %s; put the .dwo files "
                    "beside the binary or where they were built (a .dwp file "
                    "needs elfutils 0.191, and zstd in a .dwo file 0.189)",
                    binary->program.path, count, count == 1 ? "" : "s", first);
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

static struct dwarf_unit *
unit_at (const struct binary *binary, uint64_t address)
{
  if (binary->debug_error)
    return NULL;
  const struct unit_range *range = LAST_UP_TO (binary->units->ranges, address);
  return range && address < range->end ? &binary->units->units[range->unit]
                                       : NULL;
}

struct dwarf_unit *
unit_of_symbol (struct binary *binary, const struct symbol *symbol)
{
  struct dwarf_unit *unit = unit_at (binary, symbol->address);
  return unit && open_unit (binary, unit) ? unit : NULL;
}

struct map_failure
why_no_unit (struct binary *binary, const struct symbol *symbol)
{
  if (binary->debug_error)
    return (struct map_failure){ binary->debug_drop_reason,
                                 binary->debug_error->message };
  struct map_failure failure = { DROP_NO_DEBUG_INFO, NULL };
  if (unit_at (binary, symbol->address))
    {
      struct error *err = binary_check_split_units (binary);
      failure.message = map_intern (&binary->strings, err->message);
      error_free (err);
    }
  else if (binary->units->failure)
    failure
        = (struct map_failure){ DROP_BAD_DEBUG_INFO, binary->units->failure };
  return failure;
}
