/* Have the link promote calls whose targets are in other units.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* GCC's own pass promotes only a target that has half of a call, and the share
   that it is told becomes the probability of the branch.  So it gets only such
   a target.  If there are others, the whole list travels with the body, in a
   kind of histogram that GCC does not look for on a call, and a pass of ours
   promotes them.  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"
#include "plugin/promote-again.h"
#include "plugin/promote-link.h"
#include "plugin/thresholds.h"

static const hist_type ALL_TARGETS = HIST_TYPE_TOPN_VALUES;

/* The counters of either histogram.  A number and a count follow for each
   target.  */
enum
{
  COUNTER_ALL,
  COUNTER_N_TARGETS,
  COUNTER_FIRST_TARGET
};

unsigned
link_number (const identity &id, const_tree type)
{
  inchash::hash hash (function_number (&id));
  auto add_type = [&] (const_tree part) {
    hash.add_int (AGGREGATE_TYPE_P (part) ? BLKmode : TYPE_MODE (part));
  };
  add_type (TREE_TYPE (type));
  for (tree list = TYPE_ARG_TYPES (type); list; list = TREE_CHAIN (list))
    add_type (TREE_VALUE (list));
  return hash.end () % INT_MAX + 1;
}

static void
attach_histogram (gcall *call, hist_type type, const link_target *targets,
                  size_t n, gcov_type all)
{
  histogram_value histogram
      = gimple_alloc_histogram_value (cfun, type, call, gimple_call_fn (call));
  histogram->n_counters = COUNTER_FIRST_TARGET + 2 * n;
  gcov_type *counters = XNEWVEC (gcov_type, histogram->n_counters);
  counters[COUNTER_ALL] = all;
  counters[COUNTER_N_TARGETS] = n;
  for (size_t i = 0; i < n; i++)
    {
      counters[COUNTER_FIRST_TARGET + 2 * i] = targets[i].number;
      counters[COUNTER_FIRST_TARGET + 2 * i + 1]
          = std::min (targets[i].count, all);
    }
  histogram->hvalue.counters = counters;
  gimple_add_histogram_value (cfun, call, histogram);
}

void
defer_promotion (gcall *call, const std::vector<link_target> &targets,
                 gcov_type all)
{
  if (targets.empty () || all == 0)
    return;
  size_t n_major = 2 * targets[0].count >= all;
  if (n_major)
    attach_histogram (call, HIST_TYPE_INDIR_CALL, targets.data (), 1, all);
  if (targets.size () > n_major)
    attach_histogram (call, ALL_TARGETS, targets.data (), targets.size (),
                      all);
}

/* Return the function with NUMBER, if a call can be bound to it.  */
static cgraph_node *
find_callee (unsigned number)
{
  cgraph_node *callee = find_func_by_profile_id (number);
  if (!callee)
    return nullptr;
  if (callee->can_be_discarded_p ())
    return callee->get_availability () > AVAIL_INTERPOSABLE ? callee : nullptr;
  /* Only a local name can be inlined.  */
  symtab_node *alias = callee->noninterposable_alias ();
  return alias ? dyn_cast<cgraph_node *> (alias) : callee;
}

static void
promote_all_targets (function *fun, cgraph_edge *call)
{
  histogram_value histogram
      = gimple_histogram_value_of_type (fun, call->call_stmt, ALL_TARGETS);
  if (!histogram)
    return;
  /* The target that is added last is tested first, so start afresh.  */
  while (call->speculative)
    cgraph_edge::resolve_speculation (call->first_speculative_call_target ());
  profile_count whole = call->count;
  const gcov_type *counters = histogram->hvalue.counters;
  for (gcov_type i = counters[COUNTER_N_TARGETS]; i-- > 0;)
    {
      const gcov_type *target = &counters[COUNTER_FIRST_TARGET + 2 * i];
      profile_probability share
          = profile_probability::probability_in_gcov_type (
              target[1], counters[COUNTER_ALL]);
      if (cgraph_node *callee = find_callee (target[0]))
        call->make_speculative (callee, whole.apply_probability (share),
                                call->num_speculative_call_targets_p ());
    }
  gimple_remove_histogram_value (fun, call->call_stmt, histogram);
}

static void
promote_in (cgraph_node *node)
{
  bool has_hot_call = false;
  for (cgraph_edge *call = node->indirect_calls; call;
       call = call->next_callee)
    if (is_hot (whole_count (call)))
      {
        has_hot_call = true;
        node->get_untransformed_body ();
        promote_all_targets (node->get_fun (), call);
      }
  if (has_hot_call)
    ipa_update_overall_fn_summary (node);
}

static void
promote_in_program ()
{
  init_node_map (false);
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (opt_for_fn (node->decl, optimize)
        && opt_for_fn (node->decl, flag_ipa_profile))
      promote_in (node);
  del_node_map ();
}

void
register_link_promotion_pass (const char *name)
{
  /* That is just after GCC's own pass, whose name is not unique.  */
  add_link_pass (name, PASS_POS_INSERT_BEFORE, "icf", promote_in_program);
}
