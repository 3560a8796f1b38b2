/* Have the lowering of switches follow their counts.
   SPDX-License-Identifier: GPL-3.0-or-later

   GCC uses a jump table or a bit test even where nearly all runs take one
   case. It also takes their cases to be equally likely, and may give each new
   test the count of the whole switch.  But the cases keep their counts, from
   which the rest follows.  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"
#include "plugin/arguments.h"
#include "plugin/counts.h"
#include "plugin/probability.h"
#include "plugin/switches.h"
#include "plugin/thresholds.h"

/* The tests of the current function that come from no switch.  */
static std::set<gimple *> plain_tests;

/* Return the condition or switch that ends BB, or null.  */
static gimple *
test_of (basic_block bb)
{
  gimple *last = gsi_stmt (gsi_last_nondebug_bb (bb));
  return last && (is_a<gcond *> (last) || is_a<gswitch *> (last)) ? last
                                                                  : nullptr;
}

/* Return the case of STMT that alone leads along E, if it has one value.  */
static tree
sole_case (gswitch *stmt, edge e)
{
  tree found = NULL_TREE;
  for (unsigned i = 0; i < gimple_switch_num_labels (stmt); i++)
    if (gimple_switch_label_bb (cfun, stmt, i) == e->dest)
      {
        tree label = gimple_switch_label (stmt, i);
        if (found || !CASE_LOW (label) || CASE_HIGH (label))
          return NULL_TREE;
        found = label;
      }
  return found;
}

/* Have STMT run only if its index is not VALUE, which leads along USUAL.  */
static void
peel (gswitch *stmt, tree value, edge usual)
{
  const profile_probability probability = usual->probability;
  /* This block has no PHIs that the new edge would have to feed.  */
  basic_block target = split_edge (usual);

  tree index = gimple_switch_index (stmt);
  gcond *test = gimple_build_cond (EQ_EXPR, index,
                                   fold_convert (TREE_TYPE (index), value),
                                   NULL_TREE, NULL_TREE);
  gimple_set_location (test, gimple_location (stmt));
  gimple_stmt_iterator gsi = gsi_for_stmt (stmt);
  gsi_insert_before (&gsi, test, GSI_SAME_STMT);
  edge rest = split_block (gimple_bb (test), test);
  rest->flags = EDGE_FALSE_VALUE;
  rest->probability = probability.invert ();
  rest->dest->count = rest->count ();
  make_edge (rest->src, target, EDGE_TRUE_VALUE)->probability = probability;

  if (rest->probability > profile_probability::never ())
    for (edge e : rest->dest->succs)
      e->probability = e->dest == target ? profile_probability::never ()
                                         : e->probability / rest->probability;
}

static void
peel_usual_case (gswitch *stmt)
{
  for (edge e : gimple_bb (stmt)->succs)
    if (e->probability.initialized_p () && is_hot (e->count ())
        && e->probability.to_sreal ().to_double ()
               >= params.min_peeled_case_share)
      {
        if (tree label = sole_case (stmt, e))
          {
            free_dominance_info (CDI_DOMINATORS);
            loops_state_set (LOOPS_NEED_FIXUP);
            peel (stmt, CASE_LOW (label), e);
          }
        return;
      }
}

static void
prepare_switches (function *fun)
{
  std::vector<gswitch *> switches;
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    if (gswitch *stmt = safe_dyn_cast<gswitch *> (test_of (bb)))
      switches.push_back (stmt);
    else if (test_of (bb))
      plain_tests.insert (test_of (bb));
  if (optimize_function_for_speed_p (fun) && !optimize_debug)
    for (gswitch *stmt : switches)
      peel_usual_case (stmt);
}

static bool
is_switch_test (basic_block bb)
{
  return bb->index != ENTRY_BLOCK && test_of (bb)
         && !plain_tests.count (test_of (bb));
}

/* Whether lowering has made up the count of BB, or those of its edges.  */
static bool
is_miscounted (basic_block bb)
{
  return is_switch_test (bb)
         || (single_pred_p (bb) && is_switch_test (single_pred (bb))
             && bb->count == single_pred (bb)->count && empty_block_p (bb));
}

/* Infer the counts of BLOCKS and of their edges from the rest of FUN.  */
static void
infer_counts (function *fun, const std::set<int> &blocks)
{
  counted_graph counted (fun);
  for (int index : blocks)
    counted.counts[index] = UNKNOWN_COUNT;
  flow_fixup (&counted.graph);
  for (size_t i = 0; i < counted.edges.size (); i++)
    {
      edge e = counted.edges[i];
      uint64_t all = counted.counts[e->src->index];
      if (!blocks.count (e->src->index))
        continue;
      e->src->count = profile_count::from_gcov_type ((gcov_type)all);
      if (all > 0)
        e->probability
            = to_probability ((double)counted.flows[i].count / (double)all);
    }
  update_max_bb_count ();
}

static void
recount_switches (function *fun)
{
  std::set<int> blocks;
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    if (is_miscounted (bb))
      blocks.insert (bb->index);
  plain_tests.clear ();
  if (!blocks.empty ())
    infer_counts (fun, blocks);
}

void
register_switch_passes (const char *name)
{
  add_function_pass (name, PASS_POS_INSERT_BEFORE, "switchlower", 0,
                     { "afdo_cases", was_entered, prepare_switches });
  add_function_pass (name, PASS_POS_INSERT_AFTER, "switchlower", 0,
                     { "afdo_switches", was_entered, recount_switches });
}
