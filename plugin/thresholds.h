/* What is hot, and what got no sample.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_THRESHOLDS_H
#define AFDO_PLUGIN_THRESHOLDS_H

/* GCC never takes less for hot.  */
const gcov_type LEAST_HOT_COUNT = 2;

/* Return the least hot count, whatever the present pass has been told.  */
gcov_type hot_count ();

/* Whether COUNT comes from the profile, and is hot.  */
bool is_hot (profile_count count);

/* Whether COUNT, in the current function, is at most the trace that a block
   without samples gets.  */
bool is_unsampled (profile_count count);

/* Tell GCC that COUNT is the least hot one, until restore_thresholds.  */
void override_hot_count (gcov_type count);
void restore_thresholds ();

/* Have GCC take the blocks without samples for never executed, as it does a
   precise count that is a small fraction of the number of runs.  That is
   undone with the override.  */
void reveal_unsampled_blocks ();

/* Take back the title of hot from the functions that got it under a lower
   threshold.  */
void update_frequencies ();

#endif
