/* Order the blocks of the functions that have counts.
   SPDX-License-Identifier: GPL-3.0-or-later

   GCC's "bbro" pass grows one trace at a time, and so leaves more taken
   branches than there need be.  It still runs first, for the blocks that it
   copies, and for its order of those that never ran.  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"
#include "plugin/arguments.h"
#include "plugin/block-order.h"
#include "plugin/counts.h"
#include "plugin/thresholds.h"

extern "C"
{
#include "common/layout/ext-tsp.h"
}

static jump_kind
kind_of (edge e)
{
  if (any_condjump_p (BB_END (e->src)))
    return JUMP_CONDITIONAL;
  return e->flags & EDGE_FALLTHRU ? JUMP_UNCONDITIONAL : JUMP_ALWAYS_TAKEN;
}

/* Return BLOCKS, which are of FUN and begin with its first, in the best
   order.  */
static std::vector<basic_block>
best_order (function *fun, const std::vector<basic_block> &blocks)
{
  const uint32_t absent = UINT32_MAX;
  std::vector<uint32_t> numbers (last_basic_block_for_fn (fun), absent);
  std::vector<layout_block> nodes;
  for (basic_block bb : blocks)
    {
      numbers[bb->index] = nodes.size ();
      nodes.push_back ({ block_size (bb), executions (bb->count) });
    }
  std::vector<layout_jump> jumps;
  for (basic_block bb : blocks)
    for (edge e : bb->succs)
      if (!(e->flags & EDGE_COMPLEX) && numbers[e->dest->index] != absent)
        jumps.push_back ({ numbers[bb->index], numbers[e->dest->index],
                           kind_of (e), executions (e->count ()) });

  layout_graph graph
      = { nodes.size (), jumps.size (), nodes.data (), jumps.data () };
  std::vector<uint32_t> order (blocks.size ());
  ext_tsp_order (&graph, order.data ());
  std::vector<basic_block> result;
  result.reserve (order.size ());
  for (uint32_t number : order)
    result.push_back (blocks[number]);
  return result;
}

/* Put the blocks of FUN in order.  The cold part stays as it is.  */
static void
relink_blocks (function *fun)
{
  const int partition = BB_PARTITION (ENTRY_BLOCK_PTR_FOR_FN (fun)->next_bb);
  std::vector<basic_block> hot, cold;
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    (BB_PARTITION (bb) == partition ? hot : cold).push_back (bb);
  std::vector<basic_block> order = best_order (fun, hot);
  order.insert (order.end (), cold.begin (), cold.end ());
  for (size_t i = 0; i < order.size (); i++)
    order[i]->aux = i + 1 < order.size () ? order[i + 1] : nullptr;
  relink_block_chain (true);
}

/* Without such an edge E, its target would belong to the cold part.  */
static bool
is_only_hot_way (edge e)
{
  for (edge other : e->dest->preds)
    if (other != e && !(other->flags & EDGE_CROSSING))
      return false;
  return true;
}

/* Whether the hot jump E is better replaced by a copy of its target.  */
static bool
is_worth_a_copy (edge e)
{
  basic_block target = e->dest;
  if (arguments.compact || target == e->src->next_bb || target == e->src
      || target->index == EXIT_BLOCK || is_only_hot_way (e)
      || kind_of (e) != JUMP_UNCONDITIONAL
      || BB_PARTITION (target) != BB_PARTITION (e->src)
      || !is_hot (e->count ()) || !can_duplicate_block_p (target))
    return false;
  const uint32_t size = block_size (target);
  return EDGE_COUNT (target->succs) <= 2
         && size <= (uint32_t)params.max_copied_tail
         && executions (e->count ())
                >= (double)hot_count () * size * params.tail_byte_heat;
}

/* Make those copies in FUN, and return whether there were any.  */
static bool
duplicate_tails (function *fun)
{
  bool changed = false;
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    if (single_succ_p (bb) && is_worth_a_copy (single_succ_edge (bb)))
      {
        basic_block target = single_succ (bb);
        basic_block copy = duplicate_block (target, single_succ_edge (bb), bb);
        BB_COPY_PARTITION (copy, target);
        changed = true;
        bb = copy;
      }
  return changed;
}

static void
order_blocks (function *fun)
{
  /* GCC takes this for a promise that no pass will mix the two parts.  */
  crtl->bb_reorder_complete = false;
  cfg_layout_initialize (0);
  relink_blocks (fun);
  for (int i = 0; i < params.tail_copy_rounds && duplicate_tails (fun); i++)
    {
      cleanup_cfg (0);
      relink_blocks (fun);
    }
  crtl->bb_reorder_complete = true;

  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    if (bb->next_bb != EXIT_BLOCK_PTR_FOR_FN (fun))
      bb->aux = bb->next_bb;
  cfg_layout_finalize ();
  FOR_EACH_BB_FN (bb, fun)
    df_recompute_luids (bb);
}

/* Whether "bbro" has just run, and for speed.  */
static bool
wants_order (function *fun)
{
  return crtl->bb_reorder_complete && was_entered (fun)
         && optimize_function_for_speed_p (fun)
         && flag_reorder_blocks_algorithm == REORDER_BLOCKS_ALGORITHM_STC;
}

void
register_block_order_pass (const char *name)
{
  add_rtl_pass (name, PASS_POS_INSERT_AFTER, "bbro", 1,
                { "afdo_bbro", wants_order, order_blocks });
}
