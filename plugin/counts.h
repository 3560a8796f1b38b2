/* Read the counts that GCC keeps.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_COUNTS_H
#define AFDO_PLUGIN_COUNTS_H

extern "C"
{
#include "common/flow/fixup.h"
}

/* Whether FUN has its counts from the profile, and ran.  */
inline bool
was_entered (function *fun)
{
  return profile_status_for_fn (fun) == PROFILE_READ
         && ENTRY_BLOCK_PTR_FOR_FN (fun)->count.ipa ().nonzero_p ();
}

/* Return COUNT, or 0 if it does not come from the profile.  */
inline double
executions (profile_count count)
{
  return count.ipa ().initialized_p () ? (double)count.ipa ().to_gcov_type ()
                                       : 0;
}

/* Return how often LOOP is entered from outside.  */
profile_count loop_entries (const class loop *loop);

/* Return about the bytes of the RTL block BB.  */
uint32_t block_size (basic_block bb);

/* A function's counts and probabilities, for common/flow/fixup.h.  */
struct counted_graph
{
  explicit counted_graph (function *fun);
  counted_graph (const counted_graph &) = delete;
  counted_graph &operator= (const counted_graph &) = delete;

  std::vector<uint64_t> counts; /* By the index of the block.  */
  std::vector<flow_edge> flows;
  std::vector<edge> edges; /* What each of FLOWS stands for.  */
  flow_graph graph;
};

#endif
