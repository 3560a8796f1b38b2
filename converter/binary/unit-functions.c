/* Finding the entry that describes a function within its unit.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/units.h"

#include "converter/binary/identity.h"

#include <dwarf.h>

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
