/* Inline calls in the order of their gain for size, within a budget.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_GREEDY_INLINER_H
#define AFDO_PLUGIN_GREEDY_INLINER_H

struct inlining_policy
{
  /* What such a call is, for remarks.  */
  const char *description;
  /* Whether the function NODE may have calls inlined.  */
  bool (*takes_calls) (cgraph_node *node);
  bool (*wants) (cgraph_edge *call);
  /* What CALL gains for size by saving TIME for GROWTH.  */
  double (*gain) (cgraph_edge *call, double time, int growth);
  double min_gain;
};

/* Do so until the unit has grown by BUDGET, and return by how much it has.
   This must follow GCC's inliner, which at the link cannot bear to find
   anything inlined.  */
int inline_greedily (const inlining_policy &policy, int64_t budget);

/* Return the size of the unit, with what has been inlined.  */
int64_t inlined_unit_size ();

#endif
