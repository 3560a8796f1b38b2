/* Inline and promote as the profiled binary did, where it is hot.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/arguments.h"
#include "plugin/dumps.h"
#include "plugin/flags.h"
#include "plugin/growth.h"
#include "plugin/inlinable.h"
#include "plugin/program-summary.h"
#include "plugin/promote.h"
#include "plugin/replay.h"

void
cleanup_function (unsigned todo)
{
  free_dominance_info (CDI_DOMINATORS);
  free_dominance_info (CDI_POST_DOMINATORS);
  if (todo & TODO_cleanup_cfg)
    cleanup_tree_cfg (need_ssa_update_p (cfun) ? TODO_update_ssa : 0);
  if (need_ssa_update_p (cfun))
    update_ssa (TODO_update_ssa);
  free_dominance_info (CDI_DOMINATORS);
  cgraph_edge::rebuild_edges ();
}

/* Whether the current function's options speak against inlining CALLEE, of
   SIZE.  GCC's own inliner then decides, as it would without a profile.  */
static bool
options_restrain (cgraph_node *callee, int size)
{
  if (optimize_size || optimize_debug)
    return true;
  bool declared_inline = DECL_DECLARED_INLINE_P (callee->decl);
  if (user_limits_inlining ()
      && size > (declared_inline ? param_max_inline_insns_single
                                 : param_max_inline_insns_auto))
    return true;
  return !declared_inline
         && (!flag_inline_functions
             || (global_options_set.x_flag_inline_small_functions
                 && !flag_inline_small_functions)
             || (global_options_set.x_flag_inline_functions_called_once
                 && !flag_inline_functions_called_once));
}

/* Return why CALL, which has COUNT, must not be inlined, or null.  BUDGET is
   the size that the caller may yet gain; take from it.  */
static const char *
obstacle (cgraph_edge *call, profile_count count, int *budget)
{
  if (count < get_hot_bb_threshold ())
    return "it is cold";
  cgraph_node *callee = call->callee->ultimate_alias_target ();
  if (!gimple_has_body_p (callee->decl)
      || !gimple_in_ssa_p (DECL_STRUCT_FUNCTION (callee->decl)))
    return "this unit has no body for it";
  if (callee == call->caller)
    return "it is recursive";
  if (const char *reason = inlining_obstacle (call->caller, call))
    return reason;
  int size = function_size (callee);
  if (options_restrain (callee, size))
    return "the options leave that to GCC";
  /* The cold parts of a callee have not been split off yet.  */
  int time = estimate_num_insns (call->call_stmt, &eni_time_weights);
  if (gain_for_size (count, time, size) < params.min_replay_gain)
    return "it gains too little for its size";
  if (size > *budget)
    return "the caller would grow too large";
  *budget -= size;
  return nullptr;
}

/* What replay has added to the unit, less the callees that it has used up.  */
static int unit_growth;

/* Inline the hot direct CALLS of CODE.  Return whether there were any.  */
static bool
inline_calls (const unit_profile &profile, const description &code,
              const call_counts &calls, hash_set<gimple *> &settled,
              int *budget)
{
  cgraph_node *node = cgraph_node::get (current_function_decl);
  std::vector<call_count> by_heat (calls.items, calls.items + calls.n);
  std::stable_sort (by_heat.begin (), by_heat.end (),
                    [] (const call_count &a, const call_count &b) {
                      return a.count > b.count;
                    });
  compute_fn_summary (node, true);
  bool changed = false;
  for (const call_count &call : by_heat)
    {
      gimple *stmt = code.statements[call.statement];
      cgraph_edge *e = node->get_edge (stmt);
      if (!e || !e->callee || settled.contains (stmt))
        continue;
      if (const char *reason = obstacle (
              e, profile_count::from_gcov_type (profile.to_count (call.count)),
              budget))
        {
          report_decision (MSG_MISSED_OPTIMIZATION, stmt, "not inlined %s: %s",
                           call.callee.name, reason);
          settled.add (stmt);
          continue;
        }
      report_decision (MSG_OPTIMIZED_LOCATIONS, stmt,
                       "inlined %s: it was in the profile, with %.0f calls",
                       call.callee.name, call.count);
      inline_call (e, true, nullptr, &unit_growth, false);
      changed = true;
    }
  if (changed)
    {
      node->remove_all_references ();
      cleanup_function (optimize_inline_calls (node->decl));
    }
  return changed;
}

/* Replay one level of the current function.  Return whether it changed.  */
static bool
replay_level (unit_profile &profile, hash_set<gimple *> &settled, int *budget)
{
  description code (profile, cfun);
  call_counts calls;
  unit_inlined_calls (&profile.data, &code.body, &calls);

  /* Promote a call only once.  Its target may go by another name than in the
     profile, and would then always seem to be still missing.  */
  std::vector<call_count> untried;
  std::copy_if (calls.items, calls.items + calls.n,
                std::back_inserter (untried), [&] (const call_count &call) {
                  return !settled.contains (code.statements[call.statement]);
                });
  for (const call_count &call : untried)
    if (!gimple_call_fndecl (code.statements[call.statement]))
      settled.add (code.statements[call.statement]);
  bool changed
      = promote_calls (profile, code, { untried.size (), untried.data () });
  if (changed)
    cleanup_function (0);
  else if (calls.n > 0)
    changed = inline_calls (profile, code, calls, settled, budget);
  call_counts_deinit (&calls);
  return changed;
}

/* ROOM is the size that the unit may yet gain; take from it.  */
static void
replay_function (unit_profile &profile, cgraph_node *node, int64_t *room)
{
  push_cfun (DECL_STRUCT_FUNCTION (node->decl));
  cleanup_function (execute_fixup_cfg ());
  compute_fn_summary (node, true);
  const int64_t size = function_size (node),
                limit = function_size_limit (node);
  int budget = (int)std::min<int64_t> ({ limit - size, *room, INT_MAX });
  const int earlier_growth = unit_growth;
  hash_set<gimple *> settled;
  bool changed = false;
  /* Each level costs something, so no profile can keep this going.  */
  while (budget-- > 0 && replay_level (profile, settled, &budget))
    changed = true;
  if (changed)
    compute_fn_summary (node, true);
  pop_cfun ();
  *room -= function_size (node) - size;
  keep_function_within (node, limit);
  note_replayed_growth (node->decl, unit_growth - earlier_growth);
}

void
replay_inlining (unit_profile &profile)
{
  /* Callers come first, so that they copy their callees as those were.  */
  std::vector<cgraph_node *> order (symtab->cgraph_count);
  order.resize (ipa_reverse_postorder (order.data ()));
  std::vector<tree> decls;
  for (cgraph_node *node : order)
    if (node->has_gimple_body_p () && opt_for_fn (node->decl, optimize)
        && unit_has_samples (&profile.data, profile.declare (node->decl)))
      decls.push_back (node->decl);

  /* Functions do not come in order of heat, so stop short of what the recorded
     binary did only if the user asks.  */
  int64_t room = global_options_set.x_param_inline_unit_growth
                     ? unit_size_limit () - unit_size ()
                     : INT_MAX;
  for (tree decl : decls)
    {
      cgraph_node *node = cgraph_node::get (decl);
      if (node && gimple_has_body_p (decl))
        replay_function (profile, node, &room);
    }
}
