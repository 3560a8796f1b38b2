/* Unroll only the loops that gain enough for their size.
   SPDX-License-Identifier: GPL-3.0-or-later

   With a profile, GCC makes up to eight copies of any hot loop, though that
   saves only the test at its end.  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"
#include "plugin/arguments.h"
#include "plugin/flags.h"
#include "plugin/program-summary.h"
#include "plugin/unrolling.h"

static int
block_size (basic_block bb)
{
  int size = 0;
  for (gimple_stmt_iterator gsi = gsi_start_bb (bb); !gsi_end_p (gsi);
       gsi_next (&gsi))
    size += estimate_num_insns (gsi_stmt (gsi), &eni_size_weights);
  return size;
}

static bool
deserves_unrolling (class loop *loop, int size)
{
  profile_count count = loop->header->count.ipa ();
  return count.nonzero_p ()
         && gain_for_size (count, params.unrolling_saved_time,
                           size * (param_max_unroll_times - 1))
                >= params.min_gain_for_size;
}

static void
choose_loops (function *fun)
{
  std::vector<int> sizes (number_of_loops (fun));
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    sizes[bb->loop_father->num] += block_size (bb);
  for (class loop *loop : loops_list (fun, LI_ONLY_INNERMOST))
    if (!loop->unroll && !deserves_unrolling (loop, sizes[loop->num]))
      loop->unroll = 1;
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
  /* Any sooner, the mark would also prevent complete unrolling.  */
  add_function_pass (name, PASS_POS_INSERT_AFTER, "optimized", 1,
                     { "*afdo_unrolling", unrolls_for_profile, choose_loops });
}
