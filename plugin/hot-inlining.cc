/* Inline the calls that GCC's limits leave out, by gain for each byte.
   SPDX-License-Identifier: GPL-3.0-or-later

   GCC's limits on the size of a callee hardly depend on how often it is
   called.  So its inliner gets only the small callees and a part of its usual
   budget, and the rest goes where it buys the most time.  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"
#include "plugin/arguments.h"
#include "plugin/flags.h"
#include "plugin/greedy-inliner.h"
#include "plugin/growth.h"
#include "plugin/hot-inlining.h"
#include "plugin/program-summary.h"
#include "plugin/promote-again.h"
#include "plugin/remainders.h"
#include "plugin/thresholds.h"

/* The link does not know all the options of a unit.  */
static const char ALLOWED_ATTRIBUTE[] = "afdo inline";

void
allow_hot_inlining (tree decl)
{
  if (opt_for_fn (decl, optimize) >= 2 && !opt_for_fn (decl, optimize_size)
      && opt_for_fn (decl, flag_inline_functions)
      && opt_for_fn (decl, flag_inline_small_functions)
      && !lookup_attribute ("optimize", DECL_ATTRIBUTES (decl))
      && !user_limits_inlining ()
      && !global_options_set.x_param_inline_unit_growth)
    DECL_ATTRIBUTES (decl) = tree_cons (get_identifier (ALLOWED_ATTRIBUTE),
                                        NULL_TREE, DECL_ATTRIBUTES (decl));
}

static bool
takes_hot_calls (cgraph_node *node)
{
  return lookup_attribute (ALLOWED_ATTRIBUTE, DECL_ATTRIBUTES (node->decl));
}

/* Return the count of CALL, less what the guesses for loops have multiplied it
   by, in functions without samples that were inlined around it.  */
static profile_count
credible_count (const cgraph_edge *call)
{
  profile_count count = call->count;
  for (; call->caller->inlined_to; call = call->caller->callers)
    {
      profile_count entries = call->caller->callers->count;
      if (!takes_hot_calls (call->caller) && call->count > entries)
        count = count.apply_scale (entries, call->count);
    }
  return count;
}

static bool
is_hot_and_large (cgraph_edge *call)
{
  return (call->inline_failed == CIF_MAX_INLINE_INSNS_AUTO_LIMIT
          || call->inline_failed == CIF_MAX_INLINE_INSNS_SINGLE_LIMIT
          || call->inline_failed == CIF_INLINE_UNIT_GROWTH_LIMIT
          || (call->speculative
              && call->inline_failed == CIF_FUNCTION_NOT_CONSIDERED))
         && is_hot (credible_count (call));
}

static double
measured_gain (cgraph_edge *call, double time, int growth)
{
  if (opt_for_fn (call->caller->decl, optimize) >= 3)
    time *= params.o3_inlining_weight;
  return gain_for_size (credible_count (call), time, growth);
}

static bool
is_untrained (cgraph_node *node)
{
  return !node->count.ipa ().initialized_p ();
}

/* GCC's inliner ranks any call with a count above all that have none, so those
   find its budget spent.  */
static bool
came_too_late (cgraph_edge *call)
{
  return call->inline_failed == CIF_INLINE_UNIT_GROWTH_LIMIT;
}

static double
guessed_gain (cgraph_edge *call, double time, int growth)
{
  return call->sreal_frequency ().to_double () * time / std::max (growth, 1);
}

/* In a large program, much that runs gets no sample.  It is likelier to lie in
   a function that got one.  */
static double
nearby_gain (cgraph_edge *call, double time, int growth)
{
  return (is_hot (credible_count (call)) ? params.hot_call_weight : 1) * time
         / std::max (growth, 1);
}

static void
lower_limits (gcc_options &options, gcc_options &set)
{
  auto lower = [] (int &limit, int most) { limit = std::min (limit, most); };
  lower (options.x_param_max_inline_insns_auto,
         params.sampled_inline_insns_auto);
  lower (options.x_param_max_inline_insns_single,
         params.sampled_inline_insns_single);
  /* The inliner is told that all calls are hot, and would take that for a
     hint to raise its limits.  */
  if (!set.x_param_inline_heuristics_hint_percent)
    options.x_param_inline_heuristics_hint_percent = 100;
}

/* Leave GCC's inliner only the small callees, which pay in any work.  */
static void
restrain_inliner ()
{
  note_promotions ();
  note_entries ();
  keep_unit_within_budget ();
  if (user_limits_inlining ())
    return;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (takes_hot_calls (node))
      change_options (node->decl, lower_limits);
}

static void
inline_by_gain ()
{
  restore_promotions ();
  if (user_limits_inlining ())
    return;
  const int64_t size = inlined_unit_size ();
  auto part = [&] (int percent) { return size * percent / 100; };
  const int hot_growth
      = inline_greedily ({ "a hot call", takes_hot_calls, is_hot_and_large,
                           measured_gain, params.min_gain_for_size },
                         std::max<int64_t> (part (params.hot_growth_percent),
                                            params.min_hot_growth));
  if (global_options_set.x_param_inline_unit_growth)
    return;
  inline_greedily ({ "an untrained call", is_untrained, came_too_late,
                     guessed_gain, params.min_guessed_gain },
                   part (params.untrained_growth_percent));
  if (!arguments.compact)
    inline_greedily ({ "a call beside hot code", takes_hot_calls,
                       came_too_late, nearby_gain, 0 },
                     part (params.sampled_growth_percent) - hot_growth);
}

void
register_hot_inlining_pass (const char *name)
{
  add_ipa_pass (name, PASS_POS_INSERT_BEFORE, "inline",
                { "*afdo_limits", OPTGROUP_NONE, restrain_inliner });
  add_ipa_pass (name, PASS_POS_INSERT_AFTER, "inline",
                { "afdo_inline", OPTGROUP_INLINE, inline_by_gain });
  add_ipa_pass (name, PASS_POS_INSERT_AFTER, "afdo_inline",
                { "*afdo_remainders", OPTGROUP_NONE, restore_remainders });
}
