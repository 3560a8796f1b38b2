/* What GCC knows of loops, and what it is told about them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_LOOPS_H
#define AFDO_PLUGIN_LOOPS_H

/* Return the loops of the current function whose trips have a constant
   bound.  This may renumber its blocks.  */
std::vector<body_loop> find_bounded_loops ();

/* Record how often each of its loops goes round, once it has COUNTS.  */
void estimate_loops (const function_counts &counts);

#endif
