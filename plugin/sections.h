/* The sections that a source gives its functions.  Linux frees some and bars
   others from tracing, and checks the calls and references between them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_SECTIONS_H
#define AFDO_PLUGIN_SECTIONS_H

/* Return the section that the source gives DECL, or "".  */
inline const char *
named_section (tree decl)
{
  const symtab_node *node = symtab_node::get (decl);
  return node && node->get_section () && !node->implicit_section
             ? node->get_section ()
             : "";
}

inline bool
in_same_named_section (tree a, tree b)
{
  return strcmp (named_section (a), named_section (b)) == 0;
}

#endif
