/* What is hot, and what got no sample.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/arguments.h"
#include "plugin/thresholds.h"

/* The true values, while a pass is told others.  */
static struct
{
  bool is_valid;
  gcov_type hot_count;
  gcov_unsigned_t runs;
} saved;

gcov_type
hot_count ()
{
  return saved.is_valid ? saved.hot_count : get_hot_bb_threshold ();
}

bool
is_hot (profile_count count)
{
  return count.ipa ().nonzero_p ()
         && count.ipa () >= std::max (hot_count (), LEAST_HOT_COUNT);
}

/* Return the count below which a block of the current function got no sample.
   Inlining scales counts down, so it must also be rare in its function.  */
static gcov_type
least_sampled_count ()
{
  profile_count busiest = cfun->cfg->count_max.ipa ();
  if (!busiest.nonzero_p ())
    return 0;
  return std::min (2 * (hot_count () / params.trace_divisor),
                   busiest.to_gcov_type () / params.unsampled_block_divisor);
}

bool
is_unsampled (profile_count count)
{
  count = count.ipa ();
  return count.initialized_p ()
         && (!count.nonzero_p () || count < least_sampled_count ());
}

void
reveal_unsampled_blocks ()
{
  if (least_sampled_count () == 0)
    return;
  basic_block bb;
  FOR_EACH_BB_FN (bb, cfun)
    if (is_unsampled (bb->count))
      bb->count
          = profile_count::from_gcov_type (bb->count.ipa ().to_gcov_type ());
  profile_info->runs = (gcov_unsigned_t)std::min<double> (
      (double)least_sampled_count () * param_unlikely_bb_count_fraction + 1,
      UINT32_MAX);
}

void
override_hot_count (gcov_type count)
{
  saved = { true, get_hot_bb_threshold (), profile_info->runs };
  set_hot_bb_threshold (count);
}

void
restore_thresholds ()
{
  if (!saved.is_valid)
    return;
  set_hot_bb_threshold (saved.hot_count);
  profile_info->runs = saved.runs;
  saved.is_valid = false;
}

void
update_frequencies ()
{
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (node->frequency == NODE_FREQUENCY_HOT && node->analyzed
        && node->count.ipa ().initialized_p ())
      ipa_propagate_frequency (node);
}
