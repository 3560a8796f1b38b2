/* Show one pass of GCC higher estimates of the trips of loops.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/shown-estimates.h"

void
shown_estimates::raise (class loop *loop, HOST_WIDE_INT trips)
{
  m_loops.push_back (
      { loop->num, get_estimated_loop_iterations_int (loop), trips });
  loop->any_estimate = true;
  loop->nb_iterations_estimate = trips;
}

std::vector<class loop *>
shown_estimates::restore (function *fun)
{
  std::vector<class loop *> changed;
  for (const raised_loop &raised : m_loops)
    if (class loop *loop = get_loop (fun, raised.number))
      {
        if (get_estimated_loop_iterations_int (loop) == raised.shown)
          loop->nb_iterations_estimate = raised.estimate;
        else
          changed.push_back (loop);
      }
  m_loops.clear ();
  return changed;
}
