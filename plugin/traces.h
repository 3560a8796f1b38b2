/* Look after the trace of a count that a block without samples has.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_TRACES_H
#define AFDO_PLUGIN_TRACES_H

/* Note that the count of BB is GCC's GUESS, as runs for each entry.  */
void mark_guessed (basic_block bb, double guess);

void register_trace_pass (const char *name);

#endif
