/* Let the functions where much of the time goes grow more, for speed.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/arguments.h"
#include "plugin/busy.h"
#include "plugin/flags.h"
#include "plugin/growth.h"
#include "plugin/thresholds.h"

/* By default to those of -O3.  GCC applies them only to hot calls.  */
static void
raise_inlining_limits (gcc_options &options, gcc_options &set)
{
  options.x_param_max_inline_insns_auto = std::max (
      options.x_param_max_inline_insns_auto, params.busy_inline_insns_auto);
  options.x_param_max_inline_insns_single
      = std::max (options.x_param_max_inline_insns_single,
                  params.busy_inline_insns_single);
  if (!set.x_param_inline_heuristics_hint_percent)
    options.x_param_inline_heuristics_hint_percent
        = params.busy_inline_hint_percent;
}

/* Make room to copy an interpreter's dispatch.  */
static void
duplicate_gotos (gcc_options &options, gcc_options &set)
{
  if (!set.x_param_max_goto_duplication_insns)
    options.x_param_max_goto_duplication_insns = std::max (
        options.x_param_max_goto_duplication_insns, params.busy_goto_insns);
}

/* Cross-jumping would merge the copies again.  */
static void
forgo_crossjumping (gcc_options &options, gcc_options &set)
{
  if (!set.x_flag_crossjumping)
    options.x_flag_crossjumping = 0;
}

/* Return the growth up to which GCC inlines CALL of CALLEE under OPTIONS.  */
static int64_t
inlining_limit (const cl_optimization *options, const cgraph_edge *call,
                const cgraph_node *callee)
{
  int64_t limit = DECL_DECLARED_INLINE_P (callee->decl)
                      ? options->x_param_max_inline_insns_single
                      : options->x_param_max_inline_insns_auto;
  bool is_known_hot
      = call->count.ipa ().apply_scale (2, 1) > call->caller->count.ipa ();
  return is_known_hot
             ? limit * options->x_param_inline_heuristics_hint_percent / 100
             : limit;
}

/* Estimate what the hot CALL adds under the options RAISED, and not now.  */
static int
extra_growth (cgraph_edge *call, const cl_optimization *raised)
{
  cgraph_node *callee = call->callee->ultimate_alias_target ();
  const cl_optimization *present = opts_for_fn (call->caller->decl);
  /* Only the link knows the size of another unit's function.  */
  if (!callee->definition)
    return flag_generate_lto && !fndecl_built_in_p (callee->decl)
               ? present->x_param_max_inline_insns_auto
               : 0;
  const ipa_fn_summary *summary = ipa_fn_summaries->get (callee);
  bool only_moves = callee->callers == call && !call->next_caller
                    && callee->can_remove_if_no_direct_calls_p ();
  if (!summary || !summary->inlinable || only_moves)
    return 0;
  int growth = function_size (callee)
               - estimate_num_insns (call->call_stmt, &eni_size_weights);
  return growth >= inlining_limit (present, call, callee)
                 && growth < inlining_limit (raised, call, callee)
             ? growth
             : 0;
}

static int64_t
extra_growth (cgraph_node *node)
{
  tree raised = changed_options (node->decl, raise_inlining_limits);
  int64_t growth = 0;
  for (cgraph_edge *call = node->callees; call; call = call->next_callee)
    if (is_hot (call->count))
      growth += extra_growth (call, TREE_OPTIMIZATION (raised));
  return growth;
}

static gcov_type
largest_count (const cgraph_node *node)
{
  function *fun = DECL_STRUCT_FUNCTION (node->decl);
  if (!gimple_has_body_p (node->decl)
      || profile_status_for_fn (fun) != PROFILE_READ)
    return 0;
  profile_count count = fun->cfg->count_max.ipa ();
  return count.initialized_p () ? count.to_gcov_type () : 0;
}

/* Return the busy functions that are optimized for speed, busiest first.  */
static std::vector<cgraph_node *>
busy_functions ()
{
  std::vector<cgraph_node *> busy;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (largest_count (node)
            > profile_info->sum_max / params.busy_count_divisor
        && opt_for_fn (node->decl, optimize) >= 2
        && !opt_for_fn (node->decl, optimize_size))
      busy.push_back (node);
  std::stable_sort (busy.begin (), busy.end (),
                    [] (const cgraph_node *a, const cgraph_node *b) {
                      return largest_count (a) > largest_count (b);
                    });
  return busy;
}

/* The inliner is told that all calls are hot, and would take that for a hint
   to raise its limits.  */
static void
ignore_inlining_hints (gcc_options &options, gcc_options &set)
{
  if (!set.x_param_inline_heuristics_hint_percent)
    options.x_param_inline_heuristics_hint_percent = 100;
}

void
favor_busy_functions ()
{
  cgraph_node *cool;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (cool)
    if (largest_count (cool) > 0 && largest_count (cool) < hot_count ())
      change_options (cool->decl, ignore_inlining_hints);
  int64_t budget = std::max<int64_t> (
      unit_size () * params.busy_growth_percent / 100, params.min_busy_growth);
  const bool may_raise_limits = !user_limits_inlining ();
  for (cgraph_node *node : busy_functions ())
    {
      int64_t growth = extra_growth (node);
      if (may_raise_limits && growth <= budget)
        {
          budget -= growth;
          change_options (node->decl, raise_inlining_limits);
        }
      change_options (node->decl, duplicate_gotos);
      if (DECL_STRUCT_FUNCTION (node->decl)->has_forced_label_in_static)
        change_options (node->decl, forgo_crossjumping);
    }
}
