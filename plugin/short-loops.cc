/* Vectorize the loops that were short in the training as without a profile.
   SPDX-License-Identifier: GPL-3.0-or-later

   The vectorizer passes over a loop that it expects to be short.  That saves a
   test or two, and costs a multiple of the time where other work makes the
   loop long.  So it is shown a higher estimate.  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"
#include "plugin/arguments.h"
#include "plugin/cold-loops.h"
#include "plugin/counts.h"
#include "plugin/short-loops.h"
#include "plugin/shown-estimates.h"

static shown_estimates estimates;
static int n_scalar_loops;

static bool
may_be_long (class loop *loop)
{
  HOST_WIDE_INT most = get_likely_max_loop_iterations_int (loop);
  return most < 0 || most > params.long_loop_trips;
}

static void
raise_estimates (function *fun)
{
  n_scalar_loops = (int)number_of_loops (fun);
  for (class loop *loop : loops_list (fun, LI_ONLY_INNERMOST))
    {
      HOST_WIDE_INT estimate = get_estimated_loop_iterations_int (loop);
      if (estimate >= 0 && estimate < params.long_loop_trips
          && !loop->dont_vectorize && may_be_long (loop)
          && suits_plain_cost_model (loop))
        estimates.raise (loop, params.long_loop_trips);
    }
}

/* A loop that was vectorized is too short to gain from unrolling.  So is the
   copy that runs if its arrays overlap.  */
static void
restore_estimates (function *fun)
{
  std::vector<class loop *> loops = estimates.restore (fun);
  for (class loop *loop : loops_list (fun, LI_ONLY_INNERMOST))
    if (loop->num >= n_scalar_loops
        && get_estimated_loop_iterations_int (loop) == params.long_loop_trips)
      loops.push_back (loop);
  for (class loop *loop : loops)
    if (!loop->unroll)
      loop->unroll = 1;
}

static bool
has_counted_loops (function *fun)
{
  return was_entered (fun) && flag_tree_loop_vectorize;
}

void
register_short_loop_passes (const char *name)
{
  if (arguments.compact)
    return;
  add_function_pass (
      name, PASS_POS_INSERT_BEFORE, "vect", 1,
      { "*afdo_long_loops", has_counted_loops, raise_estimates });
  add_function_pass (
      name, PASS_POS_INSERT_AFTER, "vect", 1,
      { "*afdo_short_loops", has_counted_loops, restore_estimates });
}
