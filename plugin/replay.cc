/* Inline and promote as the profiled binary did, where it is hot.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/dumps.h"
#include "plugin/flags.h"
#include "plugin/growth.h"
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

static bool
has_attribute (const char *name, const cgraph_node *node)
{
  return lookup_attribute (name, DECL_ATTRIBUTES (node->decl)) != NULL_TREE;
}

/* Whether code of CALLEE would keep its meaning in CALLER.  */
static bool
options_agree (cgraph_node *caller, cgraph_node *callee)
{
  tree ours = DECL_FUNCTION_PERSONALITY (caller->decl);
  tree theirs = DECL_FUNCTION_PERSONALITY (callee->decl);
  return opts_for_fn (caller->decl) == opts_for_fn (callee->decl)
         && (!ours || !theirs || ours == theirs) && !flag_tm
         && !has_attribute ("no_sanitize", caller)
         && !has_attribute ("no_sanitize", callee)
         && !has_attribute ("no_sanitize_coverage", caller)
         && !has_attribute ("no_sanitize_coverage", callee)
         && !has_attribute ("strub", callee)
         && !lookup_attribute ("strub",
                               TYPE_ATTRIBUTES (TREE_TYPE (callee->decl)))
         && targetm.target_option.can_inline_p (caller->decl, callee->decl);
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

/* Whether CALLEE's variables would make CALLER's frame larger than GCC's own
   inliner allows.  */
static bool
frame_would_swell (cgraph_node *caller, cgraph_node *callee)
{
  HOST_WIDE_INT ours
      = ipa_size_summaries->get (caller)->estimated_self_stack_size;
  HOST_WIDE_INT theirs
      = ipa_size_summaries->get (callee)->estimated_self_stack_size;
  return ours + theirs > param_large_stack_frame
         && theirs > ours * param_stack_frame_growth / 100;
}

/* Return why CALL must not be inlined, or null.  GCC does not export its own
   checks.  BUDGET is the size that the caller may yet gain; take from it.  */
static const char *
obstacle (cgraph_edge *call, int *budget)
{
  cgraph_node *caller = call->caller;
  availability available;
  cgraph_node *callee
      = call->callee->ultimate_alias_target (&available, caller);
  if (!callee->has_gimple_body_p () || !gimple_has_body_p (callee->decl)
      || !gimple_in_ssa_p (DECL_STRUCT_FUNCTION (callee->decl)))
    return "this unit has no body for it";
  if (available <= AVAIL_INTERPOSABLE)
    return "the link may replace it";
  if (callee == caller)
    return "it is recursive";
  const ipa_fn_summary *summary = ipa_fn_summaries->get (callee);
  if (flag_no_inline || !summary || !summary->inlinable
      || (flag_live_patching == LIVE_PATCHING_INLINE_ONLY_STATIC
          && TREE_PUBLIC (callee->decl))
      || callee->calls_comdat_local || !call->inline_failed
      || cgraph_inline_failed_type (call->inline_failed) == CIF_FINAL_ERROR)
    return "it cannot be inlined";
  if (!options_agree (caller, callee))
    return "its options differ";
  if (frame_would_swell (caller, callee))
    return "the caller's stack frame would grow too large";
  int size = function_size (callee);
  if (options_restrain (callee, size))
    return "the options leave that to GCC";
  if (size > *budget)
    return "the caller would grow too large";
  *budget -= size;
  return nullptr;
}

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
      if (const char *reason
          = profile.to_count (call.count) < get_hot_bb_threshold ()
                ? "it is cold"
                : obstacle (e, budget))
        {
          report_decision (MSG_MISSED_OPTIMIZATION, stmt, "not inlined %s: %s",
                           call.callee.name, reason);
          settled.add (stmt);
          continue;
        }
      report_decision (MSG_OPTIMIZED_LOCATIONS, stmt,
                       "inlined %s: it was in the profile, with %.0f calls",
                       call.callee.name, call.count);
      inline_call (e, true, nullptr, nullptr, false);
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
  const int64_t limit = unit_size_limit ();
  int64_t room = global_options_set.x_param_inline_unit_growth
                     ? limit - unit_size ()
                     : INT_MAX;
  for (tree decl : decls)
    {
      cgraph_node *node = cgraph_node::get (decl);
      if (node && gimple_has_body_p (decl))
        replay_function (profile, node, &room);
    }
  keep_unit_within (limit);
}
