/* What GCC knows of loops, and what it is told about them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "tree-scalar-evolution.h"
#include "tree-ssa-loop-niter.h"
#include "tree-ssa-loop.h"

#include "plugin/counts.h"
#include "plugin/describe.h"
#include "plugin/dumps.h"
#include "plugin/loops.h"
#include "plugin/replay.h"

extern "C"
{
#include "common/annotate/margins.h"
}

/* Return how often the header of LOOP runs before EXIT is taken, or 0 if that
   is no constant.  */
static double
trips_until (class loop *loop, edge exit)
{
  tree_niter_desc niter;
  return number_of_iterations_exit (loop, exit, &niter, false)
                 && integer_zerop (niter.may_be_zero)
                 && tree_fits_uhwi_p (niter.niter)
             ? (double)tree_to_uhwi (niter.niter) + 1
             : 0;
}

static body_loop
describe_loop (class loop *loop)
{
  body_loop result = { 0, 0, false };
  auto_vec<edge> exits = get_loop_exit_edges (loop);
  for (edge exit : exits)
    if (double trips = trips_until (loop, exit))
      result.trips = result.trips ? std::min (result.trips, trips) : trips;
  result.is_exact = exits.length () == 1;
  return result;
}

std::vector<body_loop>
find_bounded_loops ()
{
  if (number_of_loops (cfun) <= 1)
    return {};
  loop_optimizer_init (LOOPS_NORMAL);
  scev_initialize ();
  std::vector<body_loop> by_number (number_of_loops (cfun));
  for (class loop *loop : loops_list (cfun, 0))
    by_number[loop->num] = describe_loop (loop);
  scev_finalize ();
  loop_optimizer_finalize ();
  /* The analysis has added empty blocks.  */
  cleanup_function (TODO_cleanup_cfg);

  std::vector<body_loop> loops;
  for (class loop *loop : loops_list (cfun, 0))
    if ((size_t)loop->num < by_number.size () && by_number[loop->num].trips)
      {
        loops.push_back (by_number[loop->num]);
        loops.back ().header = loop->header->index;
      }
  return loops;
}

static void
set_estimate (class loop *loop, double trips)
{
  loop->any_estimate = false;
  record_niter_bound (loop,
                      (gcov_type)std::max (std::min (trips, 0x1p62) - 1, 0.0),
                      true, false);
}

/* Do this before later passes blur the counts.  Left to itself, GCC would
   round the noise in them up.  */
static void
estimate_from_counts (class loop *loop)
{
  const profile_count entries = loop_entries (loop);
  if (entries.nonzero_p () && loop->header->count.reliable_p ())
    set_estimate (loop, (double)RDIV (loop->header->count.to_gcov_type (),
                                      entries.to_gcov_type ()));
}

/* A pragma of the user's stands.  */
static void
forbid_unrolling (class loop *loop)
{
  if (loop->unroll)
    return;
  loop->unroll = 1;
  if (gimple *last = gsi_stmt (gsi_last_nondebug_bb (loop->header)))
    report_decision (MSG_MISSED_OPTIMIZATION, last,
                     "loop not unrolled: its trips are unsure");
}

void
estimate_loops (const function_counts &counts)
{
  for (class loop *loop : loops_list (cfun, 0))
    estimate_from_counts (loop);
  const body &body = *counts.body;
  for (size_t i = 0; i < body.n_loops; i++)
    if (body.loops[i].is_exact)
      set_estimate (
          BASIC_BLOCK_FOR_FN (cfun, body.loops[i].header)->loop_father,
          body.loops[i].trips);

  bool *is_unsure = find_unsure_loops (&counts.flow);
  for (class loop *loop : loops_list (cfun, 0))
    if (is_unsure[loop->header->index])
      forbid_unrolling (loop);
  free (is_unsure);
}
