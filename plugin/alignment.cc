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

static const int CACHE_LINE_LOG = 6;

/* What the options ask for, while GCC's pass is shown another.  */
static align_flags usual_alignment;

static bool
is_tight (class loop *loop)
{
  basic_block *body = get_loop_body (loop);
  uint32_t size = 0;
  for (unsigned i = 0; i < loop->num_nodes; i++)
    size += block_size (body[i]);
  bool has_calls = std::any_of (body, body + loop->num_nodes, has_call);
  free (body);
  return !has_calls && size <= (uint32_t)params.max_tight_loop;
}

/* If FUN has a tight loop, have its loops start a cache line wherever that one
   might otherwise cross into the next.  */
static void
widen_alignment (function *fun)
{
  usual_alignment = align_loops;
  const align_flags_tuple usual = usual_alignment.levels[0];
  if (usual.log == 0 || usual.maxskip >= params.max_tight_loop - 1)
    return;
  loop_optimizer_init (AVOID_CFG_MODIFICATIONS);
  for (class loop *loop : loops_list (fun, LI_ONLY_INNERMOST))
    if (is_tight (loop))
      align_loops = align_flags (CACHE_LINE_LOG, params.max_tight_loop - 1,
                                 usual.log, usual.maxskip);
  loop_optimizer_finalize ();
  free_dominance_info (CDI_DOMINATORS);
}

static void
restore_alignment (function *)
{
  align_loops = usual_alignment;
}

static bool
may_widen_alignment (function *fun)
{
  return profile_info && optimize_function_for_speed_p (fun) && optimize
         && !OPTION_SET_P (str_align_loops);
}

void
register_alignment_passes (const char *name)
{
  add_rtl_pass (name, PASS_POS_INSERT_BEFORE, "alignments", 1,
                { "*afdo_align", wants_alignment, disguise_counts });
  add_rtl_pass (name, PASS_POS_INSERT_AFTER, "alignments", 1,
                { "*afdo_aligned", wants_alignment, restore_counts });
  add_rtl_pass (name, PASS_POS_INSERT_BEFORE, "alignments", 1,
                { "*afdo_lines", may_widen_alignment, widen_alignment });
  add_rtl_pass (name, PASS_POS_INSERT_AFTER, "alignments", 1,
                { "*afdo_lines", may_widen_alignment, restore_alignment });
}
