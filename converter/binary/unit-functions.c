/* Finding the entry that describes a function within its unit.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/units.h"

#include "converter/binary/identity.h"

#include <dwarf.h>

struct unit_scan
{
  struct binary *binary;
  struct dwarf_unit *unit;
  struct map imports; /* The units that have been imported.  */
};

static void
index_function (struct unit_scan *scan, Dwarf_Die *entry)
{
  struct dwarf_unit *unit = scan->unit;
  size_t before = arrlenu (unit->functions);
  if (dwarf_hasattr (entry, DW_AT_declaration))
    return;
  AUTO_ARRAY struct address_range *ranges = entry_ranges (scan->binary, entry);
  ARRAY_FOR_EACH (range, ranges)
    if (range->start < range->end)
      arrput (unit->functions,
              ((struct unit_function){ range->start, *entry }));
  if (arrlenu (unit->functions) == before)
    arrput (unit->codeless, *entry);
}

/* If *ENTRY imports a unit for the first time, move it to that unit.  dwz
   moves functions without code there.  */
static bool
follow_import (struct unit_scan *scan, Dwarf_Die *entry)
{
  if (!follow_reference (scan->binary, entry, DW_AT_import)
      || dwarf_tag (entry) != DW_TAG_partial_unit
      || map_find_pointer (&scan->imports, entry->addr))
    return false;
  *map_slot_pointer (&scan->imports, entry->addr) = scan;
  return true;
}

/* Index the functions under PARENT.  Those within functions and types, such as
   lambdas, cost far more to reach, and are left for FUNCTIONS_ALL.  */
static void
index_functions (struct unit_scan *scan, Dwarf_Die *parent, int depth)
{
  Dwarf_Die entry;
  for (bool more = first_child (scan->binary, parent, depth, &entry); more;
       more = next_sibling (scan->binary, &entry))
    {
      int tag = dwarf_tag (&entry);
      if (tag == DW_TAG_subprogram)
        index_function (scan, &entry);
      Dwarf_Die inner = entry;
      if (tag == DW_TAG_namespace || tag == DW_TAG_module
          || (scan->unit->functions_read == FUNCTIONS_ALL
              && (tag != DW_TAG_imported_unit
                  || follow_import (scan, &inner))))
        index_functions (scan, &inner, depth + 1);
    }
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
read_more_functions (struct binary *binary, struct dwarf_unit *unit)
{
  if (unit->functions_read == FUNCTIONS_ALL)
    return false;
  unit->functions_read++;
  arrfree (unit->functions);
  arrfree (unit->codeless);
  struct unit_scan scan = { .binary = binary, .unit = unit };
  index_functions (&scan, &unit->root, 0);
  map_deinit (&scan.imports);
  unit->functions_failure = take_dwarf_failure (binary);
  ARRAY_SORT (unit->functions, compare_functions);
  return true;
}

/* Return the first entry of UNIT for the code at ADDRESS, or null.  */
static Dwarf_Die *
function_at (struct binary *binary, struct dwarf_unit *unit, uint64_t address)
{
  do
    {
      struct unit_function *function = LAST_UP_TO (unit->functions, address);
      if (function && function->address == address)
        return &function->entry;
    }
  while (read_more_functions (binary, unit));
  return NULL;
}

Dwarf_Die *
entry_of_symbol (struct binary *binary, struct dwarf_unit *unit,
                 const struct symbol *symbol)
{
  Dwarf_Die *entry = function_at (binary, unit, symbol->address);
  if (entry)
    return entry;
  if (unit->functions_failure)
    {
      binary->dwarf_failure = unit->functions_failure;
      return NULL;
    }
  /* GCC gives no address to a function that it found identical to another,
     even when it keeps its code.  */
  ARRAY_FOR_EACH (codeless, unit->codeless)
    if (entry_is_named (binary, codeless, symbol->name))
      return codeless;
  return NULL;
}
