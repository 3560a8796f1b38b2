/* What is hot and what is busy in the whole program, also at the link.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_PROGRAM_SUMMARY_H
#define AFDO_PLUGIN_PROGRAM_SUMMARY_H

/* Return the least count of the blocks that make up nearly all of the run.
   Only those are worth more code.  It is hot.  */
gcov_type busy_count ();
void set_busy_count (gcov_type count);

/* Return what it gains to save TIME in code that has COUNT, for each of the
   GROWTH instructions that this adds.  The unit is the busy count.  */
double gain_for_size (profile_count count, double time, int growth);

/* Have the function DECL, which has counts, carry the hot and the busy count
 * to the link.  */
void attach_summary (tree decl);

/* Have the link use it.  This comes before other passes of the link.  */
void register_link_summary_pass (const char *name);

#endif
