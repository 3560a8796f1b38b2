/* Find the tests whose arms can both run, and make them do so.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_DIAMOND_H
#define AFDO_PLUGIN_DIAMOND_H

/* One way from a test to where its ways join.  */
struct arm
{
  edge first, last;
  std::vector<gimple *> statements; /* With PHIs and debug statements.  */
};

struct diamond
{
  gcond *test;
  arm arms[2]; /* For true, and for false.  */
};

/* Set *FOUND to the diamond that begins at the end of BB.  Return false if
   there is none, or if its arms cannot both run.  */
bool find_diamond (basic_block bb, diamond *found);

/* Lead the arms of SHAPE to one block, as the functions below require.  Return
   whether conditional moves can do the work of that block's PHIs.  */
bool join_arms (const diamond &shape);

/* Return how many statements flattening SHAPE adds to a run, on average.  */
double flattening_cost (const diamond &shape);

/* Compute both arms of SHAPE, and choose among the results.  The caller must
   clean up the graph and update SSA.  */
void flatten_diamond (const diamond &shape);

#endif
