/* Whether a function's source has vectors of its own.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/units.h"

#include <dwarf.h>

struct type_search
{
  struct binary *binary;
  struct map units; /* Those that have been searched.  */
};

static bool children_have_vectors (struct type_search *search,
                                   Dwarf_Die *parent, int depth);

/* Whether the unit that has the name of ENTRY, or that ENTRY imports, has a
   vector type.  After LTO that is not the unit of ENTRY itself.  */
static bool
origin_has_vectors (struct type_search *search, Dwarf_Die entry, int depth)
{
  Dwarf_Attribute name;
  Dwarf_CU *unit;
  if (follow_reference (search->binary, &entry, DW_AT_import))
    unit = entry.cu;
  else if (inherited_attribute (search->binary, &entry, DW_AT_name, &name))
    unit = name.cu;
  else
    return false;
  void **slot = map_slot_pointer (&search->units, unit);
  if (*slot)
    return false;
  *slot = unit;
  Dwarf_Die top;
  return !dwarf_cu_die (unit, &top, NULL, NULL, NULL, NULL, NULL, NULL)
         || children_have_vectors (search, &top, depth);
}

/* Whether ENTRY, an array or a pointer type, is a vector or leads to complex
   numbers, whose two parts can share a vector too.  */
static bool
is_vector_type (struct binary *binary, Dwarf_Die entry)
{
  Dwarf_Attribute found;
  if (own_attribute (binary, &entry, DW_AT_GNU_vector, &found))
    return true;
  if (!follow_reference (binary, &entry, DW_AT_type)
      || dwarf_peel_type (&entry, &entry) != 0)
    return false;
  const char *name = string_attribute (binary, &entry, DW_AT_name);
  return (name && starts_with (name, "complex<"))
         || attribute_number (
                binary, &entry,
                own_attribute (binary, &entry, DW_AT_encoding, &found))
                == DW_ATE_complex_float;
}

static bool
children_have_vectors (struct type_search *search, Dwarf_Die *parent,
                       int depth)
{
  Dwarf_Die entry;
  for (bool more = first_child (search->binary, parent, depth, &entry); more;
       more = next_sibling (search->binary, &entry))
    {
      int tag = dwarf_tag (&entry);
      if ((tag == DW_TAG_array_type || tag == DW_TAG_pointer_type)
          && is_vector_type (search->binary, entry))
        return true;
      if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_imported_unit)
          && origin_has_vectors (search, entry, depth + 1))
        return true;
      if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block)
          && children_have_vectors (search, &entry, depth + 1))
        return true;
    }
  return false;
}

bool
source_has_vector_types (struct binary *binary, const struct symbol *symbol)
{
  struct dwarf_unit *unit = unit_of_symbol (binary, symbol);
  Dwarf_Die *entry = unit ? entry_of_symbol (binary, unit, symbol) : NULL;
  struct type_search search = { .binary = binary };
  bool found = !entry || origin_has_vectors (&search, *entry, 0)
               || children_have_vectors (&search, entry, 0);
  map_deinit (&search.units);
  return take_dwarf_failure (binary) || found;
}
