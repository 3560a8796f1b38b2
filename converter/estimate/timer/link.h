/* The constraint between a function's entry and its direct calls.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_TIMER_LINK_H
#define AFDO_ESTIMATE_TIMER_LINK_H

#include "converter/estimate/timer/graph.h"

/* A zeroed link has no calls.  The arrays are stb arrays.  */
struct call_link
{
  bool address_taken;            /* Data points to the function.  */
  struct timer_arc **calls;      /* The arcs of its direct callers.  */
  struct timer_arc **tail_calls; /* Those of them that jump to it.  */
  /* The blocks that call it so early that a stall at their start reaches
     it.  */
  const struct graph_block **early_callers;
  double multiplier; /* The last slope of the entry, times the flow.  */
};

/* Add the call or jump at instruction number INDEX of CALLER.  */
void call_link_add (struct call_link *link, const struct timer_graph *caller,
                    uint32_t index);

/* Draw the entry of CALLEE and the sum of the calls of LINK together in their
   next steps, and tell CALLEE how it is entered.  */
void call_link_fix_up (struct call_link *link, struct timer_graph *callee);

/* Add to the curvature of the entry of CALLEE what the calls of LINK tell.  */
void call_link_weigh_certainty (const struct call_link *link,
                                struct timer_graph *callee);

void call_link_deinit (struct call_link *link);

#endif
