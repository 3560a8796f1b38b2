/* What each pass of GCC takes to be hot, and to be never executed.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_THRESHOLDS_H
#define AFDO_PLUGIN_THRESHOLDS_H

/* GCC never takes less for hot.  */
const gcov_type LEAST_HOT_COUNT = 2;

void register_thresholds (const char *plugin_name);

/* Return the least hot count, whatever the present pass has been told.  */
gcov_type hot_count ();

/* Whether COUNT comes from the profile, and is hot.  */
bool is_hot (profile_count count);

/* Whether COUNT, in the current function, is at most the trace that a block
   without samples gets.  */
bool is_unsampled (profile_count count);

/* Take back the title of hot from the functions that got it under a lower
   threshold.  */
void update_frequencies ();

#endif
