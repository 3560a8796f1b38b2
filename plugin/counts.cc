/* Read the counts that GCC keeps.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/counts.h"

profile_count
loop_entries (const class loop *loop)
{
  profile_count entries = profile_count::zero ();
  for (edge e : loop->header->preds)
    if (!flow_bb_inside_loop_p (loop, e->src))
      entries += e->count ();
  return entries;
}

uint32_t
block_size (basic_block bb)
{
  uint32_t size = 0;
  rtx_insn *insn;
  FOR_BB_INSNS (bb, insn)
    if (NONDEBUG_INSN_P (insn))
      size += get_attr_min_length (insn);
  return size;
}

counted_graph::counted_graph (function *fun)
    : counts (last_basic_block_for_fn (fun), UNKNOWN_COUNT)
{
  for (uint32_t i = 0; i < counts.size (); i++)
    {
      basic_block bb = BASIC_BLOCK_FOR_FN (fun, i);
      if (!bb || i == EXIT_BLOCK)
        continue;
      if (bb->count.ipa ().initialized_p ())
        counts[i] = bb->count.ipa ().to_gcov_type ();
      for (edge e : bb->succs)
        {
          double guess = e->probability.initialized_p ()
                             ? e->probability.to_sreal ().to_double ()
                             : 1.0 / EDGE_COUNT (bb->succs);
          flows.push_back ({ i, (uint32_t)e->dest->index, guess, 0 });
          edges.push_back (e);
        }
    }
  graph = { counts.size (), flows.size (), 0,
            counts.data (), flows.data (), nullptr };
}
