/* Unroll and peel only the loops that gain enough for their size.
   SPDX-License-Identifier: GPL-3.0-or-later

   With a profile, GCC makes up to eight copies of any hot loop, though that
   saves only the test at its end.  At -O3 it peels even a loop that hardly
   ran.  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"
#include "plugin/arguments.h"
#include "plugin/counts.h"
#include "plugin/flags.h"
#include "plugin/program-summary.h"
#include "plugin/shown-estimates.h"
#include "plugin/unrolling.h"

static int
statements_size (basic_block bb)
{
  int size = 0;
  for (gimple_stmt_iterator gsi = gsi_start_bb (bb); !gsi_end_p (gsi);
       gsi_next (&gsi))
    size += estimate_num_insns (gsi_stmt (gsi), &eni_size_weights);
  return size;
}

/* Return the size of each loop of FUN, by its number.  */
static std::vector<int>
loop_sizes (function *fun)
{
  std::vector<int> sizes (number_of_loops (fun));
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    sizes[bb->loop_father->num] += statements_size (bb);
  return sizes;
}

/* Likewise the exits of each innermost loop.  After the optimizers, loops may
   await a fixup, and GCC's own walk of a body would then abort.  */
static std::vector<int>
count_exits (function *fun)
{
  std::vector<int> exits (number_of_loops (fun));
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    for (edge e : bb->succs)
      exits[bb->loop_father->num] += e->dest->loop_father != bb->loop_father;
  return exits;
}

static bool
deserves_growth (class loop *loop, double time, int growth)
{
  profile_count count = loop->header->count.ipa ();
  return count.nonzero_p ()
         && gain_for_size (count, time, growth) >= params.min_gain_for_size;
}

/* Another exit may be a rare way round, which GCC has made an outer loop.  In
   work that takes it, each trip would start by sorting out the copies.  */
static void
choose_unrolled_loops (function *fun)
{
  const std::vector<int> sizes = loop_sizes (fun), exits = count_exits (fun);
  for (class loop *loop : loops_list (fun, LI_ONLY_INNERMOST))
    if (!loop->unroll
        && (exits[loop->num] != 1
            || !deserves_growth (loop, params.unrolling_saved_time,
                                 sizes[loop->num]
                                     * (param_max_unroll_times - 1))))
      loop->unroll = 1;
}

static shown_estimates unpeeled;

/* GCC peels a loop whenever its estimate is low.  */
static void
choose_peeled_loops (function *fun)
{
  const std::vector<int> sizes = loop_sizes (fun);
  for (class loop *loop : loops_list (fun, LI_ONLY_INNERMOST))
    {
      HOST_WIDE_INT estimate = get_estimated_loop_iterations_int (loop);
      if (estimate >= 0 && estimate < param_max_peel_times
          && !deserves_growth (loop, params.peeling_saved_time,
                               sizes[loop->num] * ((int)estimate + 1)))
        unpeeled.raise (loop, param_max_peel_times);
    }
}

static void
after_peeling (function *fun)
{
  unpeeled.restore (fun);
}

static bool
peels_for_profile (function *fun)
{
  return was_entered (fun) && flag_peel_loops
         && !OPTION_SET_P (flag_peel_loops);
}

static bool
unrolls_for_profile (function *fun)
{
  return profile_info && loops_for_fn (fun) && flag_unroll_loops
         && !is_on_without_profile (&gcc_options::x_flag_unroll_loops);
}

void
register_unrolling_pass (const char *name)
{
  add_function_pass (
      name, PASS_POS_INSERT_BEFORE, "cunroll", 1,
      { "*afdo_peeling", peels_for_profile, choose_peeled_loops });
  add_function_pass (name, PASS_POS_INSERT_AFTER, "cunroll", 1,
                     { "*afdo_peeled", peels_for_profile, after_peeling });
  /* Any sooner, the mark would also prevent complete unrolling.  */
  add_function_pass (
      name, PASS_POS_INSERT_AFTER, "optimized", 1,
      { "*afdo_unrolling", unrolls_for_profile, choose_unrolled_loops });
}
