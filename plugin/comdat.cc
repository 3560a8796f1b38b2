/* Count once a function that several units define.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* The link adds up the counts of the copies of an inline function or template.
   That suits -fprofile-use, where each has its own.  But here each has all the
   counts, less those of the calls that its unit has inlined.  */

#include "plugin/gcc-compat.h"

#include "plugin/comdat.h"
#include "plugin/add-pass.h"

/* The entry counts of the copies that the link has dropped, by symbol.  */
static std::map<std::string, std::vector<profile_count>> dropped;
static cgraph_node_hook_list *removal_hook;

static bool
may_have_copies (cgraph_node *node)
{
  return TREE_PUBLIC (node->decl) && node->count.ipa ().nonzero_p ();
}

static void
note_dropped (cgraph_node *node, void *)
{
  if (in_lto_p && !flag_ltrans && may_have_copies (node))
    dropped[node->asm_name ()].push_back (node->count.ipa ());
}

/* Give NODE the entry count COUNT.  GCC scales the body to match.  */
static void
rescale (cgraph_node *node, profile_count count)
{
  for (cgraph_edge *list : { node->callees, node->indirect_calls })
    for (cgraph_edge *call = list; call; call = call->next_callee)
      call->count = call->count.apply_scale (count, node->count);
  node->count = count;
}

static void
keep_least_count (cgraph_node *node, const std::vector<profile_count> &copies)
{
  profile_count least = node->count, own = node->count;
  for (profile_count copy : copies)
    {
      least = std::min (least, copy);
      own -= copy;
    }
  rescale (node, own.nonzero_p () ? std::min (least, own) : least);
}

static void
count_copies_once ()
{
  symtab->remove_cgraph_removal_hook (removal_hook);
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (may_have_copies (node))
      {
        auto copies = dropped.find (node->asm_name ());
        if (copies != dropped.end ())
          keep_least_count (node, copies->second);
      }
  dropped.clear ();
}

void
register_comdat_pass (const char *name)
{
  removal_hook = symtab->add_cgraph_removal_hook (note_dropped, nullptr);
  add_link_pass (name, PASS_POS_INSERT_BEFORE, "whole-program",
                 count_copies_once);
}
