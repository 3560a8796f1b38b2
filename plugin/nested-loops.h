/* Put together again a loop that GCC has made into two.
   SPDX-License-Identifier: GPL-3.0-or-later

   Where each arm of a test ends the body of a loop, as in a binary search, GCC
   may take one arm for the latch of an inner loop, and the other for that of
   an outer loop with an empty header.  */

#ifndef AFDO_PLUGIN_NESTED_LOOPS_H
#define AFDO_PLUGIN_NESTED_LOOPS_H

/* Whether INNER and OUTER are the back edges of two such loops.  */
bool are_nested_latches (edge inner, edge outer);

/* Lead INNER to the header of the outer loop.  The caller must clean up the
   graph.  */
void merge_nested_loops (edge inner);

#endif
