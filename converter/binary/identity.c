/* Which source function an entry of the debug information describes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/identity.h"

#include "common/profile/name.h"

#include <dwarf.h>

static const char *
linkage_name (struct binary *binary, Dwarf_Die *entry)
{
  const char *name = string_attribute (binary, entry, DW_AT_linkage_name);
  return name ? name
              : string_attribute (binary, entry, DW_AT_MIPS_linkage_name);
}

bool
entry_is_named (struct binary *binary, Dwarf_Die *entry, const char *name)
{
  const char *own = linkage_name (binary, entry);
  if (!own)
    own = string_attribute (binary, entry, DW_AT_name);
  return own && strlen (own) == strcspn (name, ".") && starts_with (name, own);
}

static const char *
canonical (struct binary *binary, const char *name)
{
  AUTO_FREE char *text = name_canonical (name);
  return map_intern (&binary->strings, text);
}

/* Return how well the symbol NAME fits a function that the source calls PLAIN:
   as it stands, within a mangled name, or not at all.  */
static int
name_fit (const char *name, const char *plain)
{
  size_t length = strcspn (plain, "<");
  if (strcspn (name, ".@") == length && strncmp (name, plain, length) == 0)
    return 2;
  AUTO_FREE char *mangled = xasprintf ("%zu%.*s", length, (int)length, plain);
  return strstr (name, mangled) != NULL;
}

/* Return the name of SYMBOL, among its aliases, that fits PLAIN best.  */
static const char *
fitting_name (const struct symbol *symbol, const char *plain)
{
  const char *best = symbol->name;
  ARRAY_FOR_EACH (alias, symbol->aliases)
    if (plain && name_fit (*alias, plain) > name_fit (best, plain))
      best = *alias;
  return best;
}

/* Return the source of the last unit with one along the origins of ENTRY.
   Under LTO that is the unit which the function was written in.  */
static const char *
origin_unit (struct binary *binary, Dwarf_Die entry)
{
  const char *name = NULL;
  for (int i = 0; i < MAX_ORIGINS; i++)
    {
      Dwarf_Die root;
      const char *source = dwarf_diecu (&entry, &root, NULL, NULL)
                               ? unit_source_name (binary, &root)
                               : NULL;
      if (source)
        name = source;
      if (!follow_reference (binary, &entry, DW_AT_abstract_origin))
        break;
    }
  return name;
}

/* Whether SYMBOL is a clone of a variant of the constructor or destructor
   NAME.  The entry of such a clone does not say of which.  */
static bool
is_clone_of_variant (const struct symbol *symbol, const char *name)
{
  if (!strchr (symbol->name, '.'))
    return false;
  AUTO_FREE char *original = name_canonical (symbol->name);
  AUTO_FREE char *ours = name_lookup_key (original);
  AUTO_FREE char *theirs = name_lookup_key (name);
  return strcmp (ours, theirs) == 0;
}

void
identify_entry (struct binary *binary, Dwarf_Die *entry,
                const struct symbol *symbol, const char *default_unit,
                struct identity *id)
{
  const char *linkage = linkage_name (binary, entry);
  const char *name
      = linkage ? linkage : string_attribute (binary, entry, DW_AT_name);
  if (symbol && !linkage)
    name = fitting_name (symbol, name);
  else if (symbol && is_clone_of_variant (symbol, name))
    name = symbol->name;
  id->name = canonical (binary, name ? name : "??");
  id->unit = NULL;
  Dwarf_Attribute found;
  if (!inherited_attribute (binary, entry, DW_AT_external, &found))
    {
      const char *unit = origin_unit (binary, *entry);
      id->unit = unit ? unit : default_unit;
    }
}

void
identify_symbol (struct binary *binary, const struct dwarf_unit *unit,
                 Dwarf_Die *entry, const struct symbol *symbol,
                 struct identity *id)
{
  if (entry)
    identify_entry (binary, entry, symbol, unit->name, id);
  else
    {
      id->name = canonical (binary, symbol->name);
      id->unit = symbol->file ? unit->name : NULL;
    }
}
