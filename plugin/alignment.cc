/* Align hot code, and the loops that other work may make hot.
   SPDX-License-Identifier: GPL-3.0-or-later

   GCC aligns what is frequent within its function.  That pads functions that
   seldom run, but misses the loops that were short or idle in the training,
   which can take twice as long across two cache lines.  A plugin cannot align
   a label, so GCC's pass is shown other counts.  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"
#include "plugin/alignment.h"
#include "plugin/arguments.h"
#include "plugin/counts.h"
#include "plugin/thresholds.h"

/* By the index of the block.  */
static std::vector<profile_count> true_counts;

/* Whether the block BB has a call, beside which alignment does not matter.  */
static bool
has_call (basic_block bb)
{
  rtx_insn *insn;
  FOR_BB_INSNS (bb, insn)
  if (CALL_P (insn))
    return true;
  return false;
}

/* Show LOOP as frequent and long enough to be aligned, if it goes round.  */
static void
raise_loop (function *fun, class loop *loop)
{
  const profile_count header = true_counts[loop->header->index];
  const profile_count wanted = std::max (
      header.apply_scale (std::max (param_align_loop_iterations, 1), 1),
      fun->cfg->count_max.apply_scale (2, param_align_threshold));
  basic_block *body = get_loop_body (loop);
  if (header >= LEAST_HOT_COUNT
      && std::none_of (body, body + loop->num_nodes, has_call))
    for (unsigned i = 0; i < loop->num_nodes; i++)
      body[i]->count
          = true_counts[body[i]->index].apply_scale (wanted, header);
  free (body);
}

static void
disguise_counts (function *fun)
{
  true_counts.resize (last_basic_block_for_fn (fun));
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    {
      true_counts[bb->index] = bb->count;
      if (!is_hot (bb->count))
        bb->count = profile_count::zero ();
    }
  if (arguments.compact)
    return;
  loop_optimizer_init (AVOID_CFG_MODIFICATIONS);
  for (class loop *loop : loops_list (fun, LI_ONLY_INNERMOST))
    raise_loop (fun, loop);
  loop_optimizer_finalize ();
  free_dominance_info (CDI_DOMINATORS);
}

static void
restore_counts (function *fun)
{
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    bb->count = true_counts[bb->index];
}

static bool
wants_alignment (function *fun)
{
  return was_entered (fun) && optimize_function_for_speed_p (fun);
}

void
register_alignment_passes (const char *name)
{
  add_rtl_pass (name, PASS_POS_INSERT_BEFORE, "alignments", 1,
                { "*afdo_align", wants_alignment, disguise_counts });
  add_rtl_pass (name, PASS_POS_INSERT_AFTER, "alignments", 1,
                { "*afdo_aligned", wants_alignment, restore_counts });
}
