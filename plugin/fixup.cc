/* Fix up the counts that GCC's passes have broken.
   SPDX-License-Identifier: GPL-3.0-or-later

   Complete unrolling, jump threading and others can leave a zero on the only
   way to hot code.  Expansion then takes all that follows for never executed,
   optimizes it for size and moves it to .cold.  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"
#include "plugin/counts.h"
#include "plugin/fixup.h"
#include "plugin/probability.h"
#include "plugin/thresholds.h"

/* The cddce pass leads edges that bring a PHI the same values through one new
   block, but gives it the count of only the first edge.  The loop passes would
   take that for a preheader's, so it cannot wait for expansion.  */
static void
fixup_forwarders (function *fun)
{
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    {
      if (!single_succ_p (bb)
          || !gsi_end_p (gsi_start_nondebug_after_labels_bb (bb)))
        continue;
      profile_count inflow = profile_count::zero ();
      for (edge e : bb->preds)
        inflow += e->count ();
      if (inflow > bb->count)
        bb->count = inflow;
    }
}

/* Return which blocks of FUN have only a trace of a count.  GCC's guess for a
   nest of loops may have multiplied it into a large one.  */
static std::vector<bool>
find_traces (function *fun)
{
  std::vector<bool> is_trace (last_basic_block_for_fn (fun));
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    is_trace[bb->index]
        = is_unsampled (bb->count) || bb->count.quality () == GUESSED;

  /* Follow the flow, also through blocks whose counts have lost it.  */
  std::vector<bool> reached (is_trace.size ());
  bb = ENTRY_BLOCK_PTR_FOR_FN (fun);
  is_trace[bb->index] = false;
  std::vector<std::pair<basic_block, profile_count>> pending
      = { { bb, bb->count } };
  while (!pending.empty ())
    {
      profile_count flow;
      std::tie (bb, flow) = pending.back ();
      pending.pop_back ();
      for (edge e : bb->succs)
        {
          profile_count onward = e->dest->count;
          if (is_unsampled (onward))
            onward = flow.apply_probability (e->probability);
          else
            is_trace[e->dest->index] = false;
          if (!reached[e->dest->index] && onward.initialized_p ()
              && !is_unsampled (onward))
            {
              reached[e->dest->index] = true;
              pending.emplace_back (e->dest, onward);
            }
        }
    }
  return is_trace;
}

/* A trace is as bad as a zero on the way to hot code, so the solver gets it as
   one.  It stays where that finds no flow.  */
static void
fixup_all_counts (function *fun)
{
  counted_graph counted (fun);
  std::vector<uint64_t> &counts = counted.counts;
  std::vector<flow_edge> &flows = counted.flows;
  const std::vector<edge> &edges = counted.edges;
  const std::vector<bool> is_trace = find_traces (fun);
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    if (is_trace[bb->index])
      counts[bb->index] = 0;
  for (size_t i = 0; i < edges.size (); i++)
    if (counts[flows[i].src] > 0 && is_unsampled (edges[i]->count ())
        && is_unsampled (edges[i]->dest->count))
      flows[i].guess = 0;
  if (!flow_has_false_zero (&counted.graph))
    return;

  flow_fixup (&counted.graph);
  for (size_t i = 0; i < edges.size (); i++)
    if (uint64_t all = counts[flows[i].src])
      if (flows[i].count > 0 || flows[i].guess > 0)
        edges[i]->probability
            = to_probability ((double)flows[i].count / (double)all);
  FOR_ALL_BB_FN (bb, fun)
    if (counts[bb->index] > 0 || !bb->count.ipa ().nonzero_p ()
        || !is_trace[bb->index])
      bb->count = profile_count::from_gcov_type ((gcov_type)counts[bb->index]);
  update_max_bb_count ();
}

static void
add_pass (const char *name, pass_positioning_ops where, const char *other,
          void (*fixup) (function *))
{
  add_function_pass (name, where, other, 0,
                     { "afdo_fixup", was_entered, fixup });
}

void
register_fixup_passes (const char *name)
{
  if (COMPAT_MISCOUNTS_FORWARDERS)
    add_pass (name, PASS_POS_INSERT_AFTER, "cddce", fixup_forwarders);
  /* This would spread a zero over the whole function, entry and all.  */
  if (COMPAT_REBUILDS_FREQUENCIES)
    add_pass (name, PASS_POS_INSERT_BEFORE, "rebuild_frequencies",
              fixup_all_counts);
  add_pass (name, PASS_POS_INSERT_AFTER, "optimized", fixup_all_counts);
}
