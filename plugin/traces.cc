/* Look after the trace of a count that a block without samples has.
   SPDX-License-Identifier: GPL-3.0-or-later

   With it, the block is optimized for speed if it would be without a
   profile.  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"
#include "plugin/arguments.h"
#include "plugin/counts.h"
#include "plugin/probability.h"
#include "plugin/thresholds.h"
#include "plugin/traces.h"

void
mark_guessed (basic_block bb, double guess)
{
  /* GCC takes a better quality for evidence that a loop is short.  */
  if (guess * param_hot_bb_frequency_fraction >= 1)
    bb->count = bb->count.guessed ();
  else
    bb->count = profile_count::from_gcov_type (LEAST_HOT_COUNT - 1, ADJUSTED);
  if (!single_succ_p (bb))
    for (edge e : bb->succs)
      if (e->probability > profile_probability::never ())
        e->probability = e->probability.guessed ();
}

/* "Never" and "always" come from GCC, since a measured zero has a trace.  */
static bool
has_measured_branch (basic_block bb)
{
  for (edge e : bb->succs)
    if (e->probability.reliable_p ()
        && e->probability > profile_probability::never ()
        && e->probability < profile_probability::always ())
      return true;
  return false;
}

/* Return, by number, which loops of FUN have a measured branch outside their
   inner loops.  Counts alone cannot tell: those of a measured loop seem
   guessed once it is inlined at a guessed call.  */
static std::vector<bool>
find_measured_loops (function *fun)
{
  std::vector<bool> is_measured (number_of_loops (fun));
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    if (bb->count.quality () > GUESSED || has_measured_branch (bb))
      is_measured[bb->loop_father->num] = true;
  return is_measured;
}

/* Inlining multiplies the guesses for nested loops, until code that got no
   sample outweighs all that was measured.  Keep each such loop of FUN to what
   enters it, or to about a sample.  Its probabilities stay, since they tell
   its trips in other work.  */
static void
deflate_guessed_loops (function *fun)
{
  loop_optimizer_init (AVOID_CFG_MODIFICATIONS);
  const std::vector<bool> is_measured = find_measured_loops (fun);
  for (class loop *loop : loops_list (fun, 0))
    {
      if (is_measured[loop->num])
        continue;
      const profile_count entries = loop_entries (loop);
      const profile_count inflated = loop->header->count;
      const profile_count credible
          = std::max (entries, profile_count::from_gcov_type (hot_count ()));
      if (!(inflated > credible))
        continue;
      basic_block *body = get_loop_body (loop);
      for (unsigned i = 0; i < loop->num_nodes; i++)
        body[i]->count = body[i]->count.apply_scale (credible, inflated);
      free (body);
    }
  loop_optimizer_finalize ();
  update_max_bb_count ();
}

/* Inlining at a rare call may have rounded a trace to zero.  */
static void
restore_traces (function *fun)
{
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    if (bb->count.quality () == GUESSED && bb->count < LEAST_HOT_COUNT)
      bb->count = profile_count::from_gcov_type (LEAST_HOT_COUNT, GUESSED);
}

/* Give each way out of BB that was measured to be rare a fair chance.  Return
   whether there was any.  */
static bool
soften_branch (basic_block bb)
{
  const double least
      = params.min_borrowed_probability / EDGE_COUNT (bb->succs);
  auto is_rare = [&] (edge e) {
    return e->probability.reliable_p ()
           && e->probability > profile_probability::never ()
           && e->probability < to_probability (least);
  };
  int n_rare = 0;
  for (edge e : bb->succs)
    n_rare += is_rare (e);
  if (n_rare == 0)
    return false;
  for (edge e : bb->succs)
    e->probability
        = is_rare (e) ? to_probability (least).guessed ()
                      : e->probability * to_probability (1 - n_rare * least);
  return true;
}

/* FUN has no counts, so it runs only in other work.  But it may have inlined
   the probabilities of the training, and GCC takes what they make rare for
   cold.  */
static void
soften_branches (function *fun)
{
  bool changed = false;
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    if (EDGE_COUNT (bb->succs) > 1)
      changed |= soften_branch (bb);
  if (!changed)
    return;
  profile_status_for_fn (fun) = PROFILE_GUESSED;
  rebuild_frequencies ();
}

static void
after_inlining (function *fun)
{
  if (ENTRY_BLOCK_PTR_FOR_FN (fun)->count.ipa_p ())
    {
      deflate_guessed_loops (fun);
      restore_traces (fun);
    }
  else
    soften_branches (fun);
}

void
register_trace_pass (const char *name)
{
  auto has_profile = [] (function *) { return profile_info && optimize; };
  if (!arguments.compact)
    add_function_pass (name, PASS_POS_INSERT_AFTER, "adjust_alignment", 1,
                       { "*afdo_traces", has_profile, after_inlining });
}
