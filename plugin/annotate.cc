/* Set the counts of blocks, edges and the call graph.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/annotate.h"
#include "plugin/arguments.h"
#include "plugin/dumps.h"
#include "plugin/flags.h"
#include "plugin/hot-inlining.h"
#include "plugin/if-conversion.h"
#include "plugin/probability.h"
#include "plugin/program-summary.h"
#include "plugin/loops.h"
#include "plugin/promote-link.h"
#include "plugin/promote.h"
#include "plugin/replay.h"
#include "plugin/thresholds.h"
#include "plugin/traces.h"
#include "plugin/value-profile.h"

void
annotate_program (const unit_profile &profile)
{
  profile_info = XCNEW (gcov_summary);
  compat_fill_summary (profile_info,
                       profile.to_count ((double)profile.summary.max_count));
  /* In a short loop, all that runs makes up the 99%.  */
  set_busy_count (profile.to_count (
      std::min ((double)profile.summary.count_at_99,
                (double)profile.summary.total * params.max_busy_share)));
}

/* Tell GCC that the current function's counts are real.  */
static void
mark_counts_read ()
{
  update_max_bb_count ();
  profile_status_for_fn (cfun) = PROFILE_READ;
  compute_function_frequency ();
}

static void
set_counts (const unit_profile &profile, const description &code,
            const function_counts &counts)
{
  std::vector<double> outflow (code.body.n_blocks);
  for (size_t i = 0; i < code.edges.size (); i++)
    outflow[code.edges[i]->src->index] += counts.flow.edges[i];
  for (size_t i = 0; i < code.edges.size (); i++)
    {
      /* Below a block that never ran, the guess stays.  */
      edge e = code.edges[i];
      if (outflow[e->src->index] > 0)
        e->probability
            = to_probability (counts.flow.edges[i] / outflow[e->src->index]);
      else if (!e->probability.initialized_p ())
        e->probability = profile_probability::guessed_always ().apply_scale (
            1, EDGE_COUNT (e->src->succs));
    }

  basic_block bb;
  FOR_ALL_BB_FN (bb, cfun)
    {
      /* No entries would mean that the function never ran.  */
      gcov_type least = bb->index == ENTRY_BLOCK;
      bb->count = profile_count::from_gcov_type (
          std::max (profile.to_count (counts.flow.blocks[bb->index]), least));
      if (bb->index >= NUM_FIXED_BLOCKS && !arguments.compact
          && is_mostly_guessed (&counts.flow, bb->index))
        mark_guessed (bb, code.body.guesses[bb->index]);
    }
  mark_counts_read ();
  estimate_loops (counts);
}

static bool
has_hot_caller (function *fun)
{
  for (cgraph_edge *call = cgraph_node::get (fun->decl)->callers; call;
       call = call->next_caller)
    if (is_hot (call->count))
      return true;
  return false;
}

/* Have FUN, which got no sample, optimized for size, unless it is only too
   short to get one.  Its callers must have their counts.  */
static void
shrink (function *fun)
{
  if (has_hot_caller (fun))
    {
      restore_plain_flags (fun->decl);
      return;
    }
  push_cfun (fun);
  basic_block bb;
  FOR_ALL_BB_FN (bb, cfun)
    if (bb->count.nonzero_p ())
      bb->count = bb->count.global0 ();
  mark_counts_read ();
  cleanup_function (0);
  pop_cfun ();
}

static void
annotate_function (unit_profile &profile, const description &code,
                   const function_counts &counts)
{
  if (!counts.flow.blocks)
    {
      restore_plain_flags (code.fun->decl);
      return;
    }

  push_cfun (code.fun);
  set_counts (profile, code, counts);
  apply_values (profile, code, counts);
  cgraph_node::get (cfun->decl)->tp_first_run
      = (int)std::min<uint64_t> (counts.first_run, INT_MAX / 2);
  promote_calls (profile, code, counts.indirect_calls,
                 { !arguments.no_replay, flag_generate_lto != 0 });
  convert_unpredictable_branches (profile, code, counts);
  cleanup_function (0);
  pop_cfun ();
  allow_hot_inlining (code.fun->decl);
  if (flag_generate_lto)
    attach_summary (code.fun->decl);
}

/* In a function that calls setjmp, GCC guesses that any call is apt to end in
   longjmp.  Flow along those edges would be lost when they are removed.  Make
   them as unlikely as those of exceptions.  */
static void
expect_calls_to_return (function *fun)
{
  bool changed = false;
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    if (edge onward = find_fallthru_edge (bb->succs))
      if (has_abnormal_or_eh_outgoing_edge_p (bb))
        {
          for (edge e : bb->succs)
            e->probability = e == onward ? profile_probability::always ()
                                         : profile_probability::never ();
          changed = true;
        }
  if (changed)
    rebuild_frequencies ();
}

static void
annotate_thunk (unit_profile &profile, cgraph_node *thunk)
{
  gcov_type entries = profile.to_count (
      unit_entries (&profile.data, profile.declare (thunk->decl)));
  if (entries > 0 && thunk->callees)
    thunk->callees->count = thunk->count
        = profile_count::from_gcov_type (entries);
}

void
annotate_functions (unit_profile &profile)
{
  std::vector<std::unique_ptr<description>> codes;
  std::vector<function_counts> counts;
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    {
      if (!node->alias)
        node->profile_id = link_number (profile.declare (node->decl)->id,
                                        TREE_TYPE (node->decl));
      if (node->thunk)
        annotate_thunk (profile, node);
      if (!node->has_gimple_body_p () || !gimple_has_body_p (node->decl)
          || !opt_for_fn (node->decl, optimize))
        continue;
      push_cfun (DECL_STRUCT_FUNCTION (node->decl));
      /* This rescales the counts, so it cannot wait until they are set.  */
      if (unsigned todo = execute_fixup_cfg ())
        cleanup_function (todo);
      if (cfun->calls_setjmp
          && unit_has_samples (&profile.data, profile.declare (node->decl)))
        expect_calls_to_return (cfun);
      codes.emplace_back (
          new description (profile, cfun, find_bounded_loops ()));
      pop_cfun ();
      counts.emplace_back ();
      counts.back ().body = &codes.back ()->body;
    }

  unit_count (&profile.data, counts.data (), counts.size (),
              profile.to_executions (get_hot_bb_threshold ()),
              flag_generate_lto);
  report_counts (profile, counts);
  std::vector<function *> idle;
  for (size_t i = 0; i < codes.size (); i++)
    {
      if (arguments.compact && counts[i].status == FUNCTION_UNSAMPLED
          && profile_status_for_fn (codes[i]->fun) == PROFILE_GUESSED)
        idle.push_back (codes[i]->fun);
      else
        annotate_function (profile, *codes[i], counts[i]);
      function_counts_deinit (&counts[i]);
    }
  for (function *fun : idle)
    shrink (fun);
}
