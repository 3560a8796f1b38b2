/* Reading the entries of debug information through libdw.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/entries.h"

#include <dwarf.h>

/* Only damage nests entries so deeply, and the walks over them recurse.  */
#define MAX_ENTRY_DEPTH 2000

static void
note_failure (struct binary *binary, Dwarf_Die *entry, const char *part,
              const char *cause)
{
  if (binary->dwarf_failure)
    return;
  AUTO_FREE char *message = xasprintf (
      "%s: debug information entry %#" PRIx64 ": cannot read its %s: %s; "
      "copy or build the file again",
      binary_debug_file (binary)->path, dwarf_dieoffset (entry), part, cause);
  binary->dwarf_failure = map_intern (&binary->strings, message);
}

void
note_dwarf_failure (struct binary *binary, Dwarf_Die *entry, const char *part)
{
  /* Not every failure of libdw sets its error number.  */
  const char *cause = dwarf_errmsg (0);
  note_failure (binary, entry, part, cause ? cause : "invalid DWARF");
}

const char *
take_dwarf_failure (struct binary *binary)
{
  const char *message = binary->dwarf_failure;
  binary->dwarf_failure = NULL;
  return message;
}

Dwarf_Attribute *
own_attribute (struct binary *binary, Dwarf_Die *entry, unsigned name,
               Dwarf_Attribute *found)
{
  /* Only the error number tells a failure from an absence.  */
  dwarf_errno ();
  if (dwarf_attr (entry, name, found))
    return found;
  if (dwarf_errmsg (0))
    note_dwarf_failure (binary, entry, "attributes");
  return NULL;
}

bool
follow_reference (struct binary *binary, Dwarf_Die *entry, unsigned name)
{
  Dwarf_Attribute reference;
  Dwarf_Die target;
  if (!own_attribute (binary, entry, name, &reference))
    return false;
  /* libdw looks for the target of DWARF 5's forms in the wrong file.  */
  if (reference.form == DW_FORM_ref_sup4 || reference.form == DW_FORM_ref_sup8)
    reference.form = DW_FORM_GNU_ref_alt;
  if (!dwarf_formref_die (&reference, &target))
    {
      note_dwarf_failure (binary, entry, "reference to another");
      return false;
    }
  *entry = target;
  return true;
}

Dwarf_Attribute *
inherited_attribute (struct binary *binary, Dwarf_Die *entry, unsigned name,
                     Dwarf_Attribute *found)
{
  Dwarf_Die origin = *entry;
  for (int i = 0; i <= MAX_ORIGINS; i++)
    {
      if (own_attribute (binary, &origin, name, found))
        return found;
      /* A split unit inherits from its skeleton.  */
      if (dwarf_tag (&origin) == DW_TAG_compile_unit)
        return dwarf_attr_integrate (&origin, name, found);
      if (!follow_reference (binary, &origin, DW_AT_abstract_origin)
          && !follow_reference (binary, &origin, DW_AT_specification))
        return NULL;
    }
  note_failure (binary, entry, "origin", "the references do not end");
  return NULL;
}

/* Return the string of ATTRIBUTE in the file SHARED, which libdw does not
   have; or null.  */
static const char *
shared_string (const struct elf_file *shared, Dwarf_Attribute attribute)
{
  Dwarf_Word offset;
  attribute.form = DW_FORM_data4;
  const Elf_Data *strings
      = elf_getdata (elf_file_debug_section (shared, "str"), NULL);
  if (!strings || dwarf_formudata (&attribute, &offset) != 0
      || offset >= strings->d_size)
    return NULL;
  const char *text = (const char *)strings->d_buf + offset;
  return memchr (text, 0, strings->d_size - offset) ? text : NULL;
}

const char *
string_attribute (struct binary *binary, Dwarf_Die *entry, unsigned name)
{
  Dwarf_Attribute found;
  if (!inherited_attribute (binary, entry, name, &found))
    return NULL;
  bool is_shared
      = found.form == DW_FORM_GNU_strp_alt || found.form == DW_FORM_strp_sup;
  const char *text = (is_shared && !binary->shared.dwarf
                          ? shared_string (&binary->shared, found)
                          : dwarf_formstring (&found));
  if (!text)
    note_dwarf_failure (binary, entry, "name");
  return text;
}

uint32_t
attribute_number (struct binary *binary, Dwarf_Die *entry,
                  Dwarf_Attribute *attribute)
{
  Dwarf_Word value = 0;
  if (attribute && dwarf_formudata (attribute, &value) != 0)
    note_dwarf_failure (binary, entry, "source position");
  return value;
}

bool
first_child (struct binary *binary, Dwarf_Die *parent, int depth,
             Dwarf_Die *child)
{
  int status = dwarf_child (parent, child);
  if (status < 0)
    note_dwarf_failure (binary, parent, "children");
  else if (status == 0 && depth > MAX_ENTRY_DEPTH)
    note_failure (binary, parent, "children", "they are nested too deeply");
  return status == 0 && depth <= MAX_ENTRY_DEPTH;
}

bool
next_sibling (struct binary *binary, Dwarf_Die *entry)
{
  int status = dwarf_siblingof (entry, entry);
  if (status < 0)
    note_dwarf_failure (binary, entry, "successor");
  return status == 0;
}

struct address_range *
entry_ranges (struct binary *binary, Dwarf_Die *entry)
{
  struct address_range *ranges = NULL, range;
  Dwarf_Addr base;
  ptrdiff_t at = 0;
  while ((at = dwarf_ranges (entry, at, &base, &range.start, &range.end)) > 0)
    if (range.start <= range.end)
      arrput (ranges, range);
  if (at < 0)
    note_dwarf_failure (binary, entry, "address ranges");
  return ranges;
}
