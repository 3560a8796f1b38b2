/* The compilation units of a binary, read as they are needed.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/units.h"

#include "common/error.h"
#include "converter/binary/identity.h"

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
  struct map file_names;     /* From the pointers that libdw gives.  */
};

/* Remove "." and ".." from PATH, without looking at the file system.  */
static void
normalize_path (char *path)
{
  char *start = path + (*path == '/'), *out = start;
  AUTO_FREE char *copy = xstrdup (path);
  char *rest = copy;
  size_t depth = 0;
  for (char *part; (part = strsep (&rest, "/"));)
    {
      bool is_up = strcmp (part, "..") == 0;
      if (is_up && depth > 0)
        {
          char *slash = memrchr (start, '/', out - start);
          out = slash ? slash : start;
          depth--;
        }
      else if (*part && strcmp (part, ".") != 0 && !(is_up && start > path))
        {
          if (out > start)
            *out++ = '/';
          out = stpcpy (out, part);
          depth += !is_up;
        }
    }
  *out = '\0';
}

static const char *
string_attribute (Dwarf_Die *entry, unsigned name)
{
  Dwarf_Attribute attribute;
  return dwarf_formstring (dwarf_attr_integrate (entry, name, &attribute));
}

const char *
unit_file_name (struct binary *binary, Dwarf_Die *root, const char *name)
{
  if (!name)
    return NULL;
  const void *key[] = { root->cu, name };
  void **slot = map_slot (&binary->units->file_names, key, sizeof key);
  if (!*slot)
    {
      /* libdw has already joined some names to a relative directory.  */
      const char *directory = string_attribute (root, DW_AT_comp_dir);
      size_t length = directory ? strlen (directory) : 0;
      bool is_whole
          = *name == '/' || length == 0
            || (strncmp (name, directory, length) == 0 && name[length] == '/');
      AUTO_FREE char *path
          = is_whole ? xstrdup (name) : concat (directory, "/", name, NULL);
      normalize_path (path);
      *slot = (void *)map_intern (&binary->strings, path);
    }
  return *slot;
}

const char *
unit_source_name (struct binary *binary, Dwarf_Die *root)
{
  const char *name = string_attribute (root, DW_AT_name);
  if (!name || strcmp (name, "<artificial>") == 0)
    return NULL;
  return unit_file_name (binary, root, name);
}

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
  map_deinit (&index->file_names);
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

static void
index_function (struct unit *unit, Dwarf_Die *entry)
{
  struct unit_function function = { .entry = *entry };
  Dwarf_Addr base, end;
  size_t before = arrlenu (unit->functions);
  if (dwarf_hasattr (entry, DW_AT_declaration))
    return;
  for (ptrdiff_t at = 0;
       (at = dwarf_ranges (entry, at, &base, &function.address, &end)) > 0;)
    if (function.address < end)
      arrput (unit->functions, function);
  if (arrlenu (unit->functions) == before)
    arrput (unit->codeless, *entry);
}

/* Index the functions under PARENT.  Those within functions and types, such as
   lambdas, cost far more to reach, and are left for FUNCTIONS_ALL.  */
static void
index_functions (struct unit *unit, Dwarf_Die *parent, int depth)
{
  Dwarf_Die entry;
  if (depth > MAX_ENTRY_DEPTH || dwarf_child (parent, &entry) != 0)
    return;
  do
    {
      int tag = dwarf_tag (&entry);
      if (tag == DW_TAG_subprogram)
        index_function (unit, &entry);
      if (tag == DW_TAG_namespace || tag == DW_TAG_module
          || unit->functions_read == FUNCTIONS_ALL)
        index_functions (unit, &entry, depth + 1);
    }
  while (dwarf_siblingof (&entry, &entry) == 0);
}

static int
compare_functions (const void *left, const void *right)
{
  const struct unit_function *a = left, *b = right;
  return a->address != b->address ? COMPARE (a->address, b->address)
                                  : COMPARE (b->entry.addr, a->entry.addr);
}

/* Index more of the functions of UNIT.  Return false if there are no more.  */
static bool
read_more_functions (struct unit *unit)
{
  if (unit->functions_read == FUNCTIONS_ALL)
    return false;
  unit->functions_read++;
  arrfree (unit->functions);
  arrfree (unit->codeless);
  index_functions (unit, &unit->root, 0);
  ARRAY_SORT (unit->functions, compare_functions);
  return true;
}

/* Return the first entry of UNIT for the code at ADDRESS, or null.  */
static Dwarf_Die *
function_at (struct unit *unit, uint64_t address)
{
  do
    {
      struct unit_function *function = LAST_UP_TO (unit->functions, address);
      if (function && function->address == address)
        return &function->entry;
    }
  while (read_more_functions (unit));
  return NULL;
}

Dwarf_Die *
entry_of_symbol (struct binary *binary, const struct symbol *symbol,
                 struct unit **unit)
{
  *unit = unit_of_symbol (binary, symbol);
  if (!*unit)
    return NULL;
  Dwarf_Die *entry = function_at (*unit, symbol->address);
  if (entry)
    return entry;
  /* GCC gives no address to a function that it found identical to another,
     even when it keeps its code.  */
  ARRAY_FOR_EACH (codeless, (*unit)->codeless)
    if (entry_is_named (codeless, symbol->name))
      return codeless;
  return NULL;
}
