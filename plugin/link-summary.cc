/* Tell the link what is hot in the whole program.
   SPDX-License-Identifier: GPL-3.0-or-later

   GCC's link would work out a threshold from the counts in its objects.  Those
   have each inline function many times, and may be only a library of the
   recorded program.  Ours travels as an attribute, since the link need not
   find the profile.  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"
#include "plugin/link-summary.h"
#include "plugin/thresholds.h"

/* With a space, it cannot be written in a source.  */
static const char SUMMARY_ATTRIBUTE[] = "afdo summary";

void
attach_summary (tree decl)
{
  tree hot = build_int_cst (long_long_integer_type_node, hot_count ());
  DECL_ATTRIBUTES (decl)
      = tree_cons (get_identifier (SUMMARY_ATTRIBUTE),
                   build_tree_list (NULL_TREE, hot), DECL_ATTRIBUTES (decl));
}

/* Return the hot count of the objects, or -1.  If they had several profiles,
   what is hot in one stays so.  */
static gcov_type
attached_hot_count ()
{
  gcov_type least = -1;
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (tree summary
        = lookup_attribute (SUMMARY_ATTRIBUTE, DECL_ATTRIBUTES (node->decl)))
      {
        gcov_type hot = tree_to_shwi (TREE_VALUE (TREE_VALUE (summary)));
        least = least < 0 ? hot : std::min (least, hot);
      }
  return least;
}

static bool
has_own_threshold ()
{
  return !global_options_set.x_param_hot_bb_count_ws_permille
         && attached_hot_count () >= 0;
}

/* GCC's pass uses its threshold at once, so let that exclude nothing.  */
static void
widen_working_set ()
{
  if (has_own_threshold ())
    param_hot_bb_count_ws_permille = 1000;
}

static void
use_summary ()
{
  if (!has_own_threshold ())
    return;
  set_hot_bb_threshold (attached_hot_count ());
  update_frequencies ();
}

void
register_link_summary_pass (const char *name)
{
  /* GCC's pass lies between these, and its name is not unique.  */
  add_link_pass (name, PASS_POS_INSERT_AFTER, "whole-program",
                 widen_working_set);
  add_link_pass (name, PASS_POS_INSERT_BEFORE, "icf", use_summary);
}
