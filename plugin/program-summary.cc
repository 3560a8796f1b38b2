/* What is hot and what is busy in the whole program, also at the link.
   SPDX-License-Identifier: GPL-3.0-or-later

   GCC's link would work out a threshold from the counts in its objects.  Those
   have each inline function many times, and may be only a library of the
   recorded program.  Ours travels as an attribute, since the link need not
   find the profile.  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"
#include "plugin/program-summary.h"
#include "plugin/thresholds.h"

/* With a space, it cannot be written in a source.  */
static const char SUMMARY_ATTRIBUTE[] = "afdo summary";

enum summary_field
{
  HOT_COUNT,
  BUSY_COUNT
};

static gcov_type known_busy_count = -1;

void
attach_summary (tree decl)
{
  tree fields = NULL_TREE;
  for (gcov_type count : { busy_count (), hot_count () })
    fields = tree_cons (
        NULL_TREE, build_int_cst (long_long_integer_type_node, count), fields);
  DECL_ATTRIBUTES (decl) = tree_cons (get_identifier (SUMMARY_ATTRIBUTE),
                                      fields, DECL_ATTRIBUTES (decl));
}

/* Return FIELD of the objects' summary, or -1.  If they had several profiles,
   what is hot in one stays so.  */
static gcov_type
attached (summary_field field)
{
  gcov_type least = -1;
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (tree summary
        = lookup_attribute (SUMMARY_ATTRIBUTE, DECL_ATTRIBUTES (node->decl)))
      {
        gcov_type count = tree_to_shwi (
            TREE_VALUE (chain_index (field, TREE_VALUE (summary))));
        least = least < 0 ? count : std::min (least, count);
      }
  return least;
}

void
set_busy_count (gcov_type count)
{
  known_busy_count = std::max ({ count, hot_count (), LEAST_HOT_COUNT });
}

gcov_type
busy_count ()
{
  if (known_busy_count < 0)
    set_busy_count (attached (BUSY_COUNT));
  return known_busy_count;
}

double
gain_for_size (profile_count count, double time, int growth)
{
  return (double)count.ipa ().to_gcov_type () / (double)busy_count () * time
         / std::max (growth, 1);
}

static bool
has_own_threshold ()
{
  return !global_options_set.x_param_hot_bb_count_ws_permille
         && attached (HOT_COUNT) >= 0;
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
  set_hot_bb_threshold (attached (HOT_COUNT));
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
