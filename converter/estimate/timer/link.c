/* The constraint between a function's entry and its direct calls.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/timer/link.h"

#include "common/util/base.h"
#include "common/util/params.h"

#include <math.h>

void
call_link_add (struct call_link *link, const struct timer_graph *caller,
               uint32_t index)
{
  enum control control = caller->code->instructions[index].control;
  uint32_t block = machine_block_of (caller->code, index);
  struct timer_arc *arc
      = &caller->flows.arcs[timer_graph_call_arc (caller, index)];
  arrput (link->calls, arc);
  if (control != CONTROL_CALL)
    arrput (link->tail_calls, arc);
  if (control != CONTROL_CONDITIONAL
      && index - caller->code->blocks[block].first
             < (uint32_t)params.stall_reach)
    arrput (link->early_callers, &caller->blocks[block]);
}

/* Return the variance allowed between the flow that ENTERED a function and
   that with which it was CALLED directly.  A part grows with the gap, since
   there may be callers that we do not see.  */
static double
gap_variance (const struct call_link *link, double entered, double called)
{
  double gap = entered - called;
  double excess_variance = gap < 0 ? params.excess_calls_variance
                           : link->address_taken
                               ? params.pointer_entries_variance
                               : params.excess_entries_variance;
  return params.link_relative_variance * entered * called
         + params.link_counting_variance * (entered + called)
         + excess_variance * gap * gap;
}

static double
total_flow (struct timer_arc **arcs)
{
  double total = 0;
  ARRAY_FOR_EACH (arc, arcs)
    total += (*arc)->flow;
  return total;
}

static double
stalled_calls (const struct call_link *link)
{
  double total = 0;
  ARRAY_FOR_EACH (block, link->early_callers)
    total += (*block)->stalled_flow;
  return total;
}

/* This is the method of multipliers: each round allows the gap some slack, but
   the multiplier grows until the gap is as small as if there were none.  */
void
call_link_fix_up (struct call_link *link, struct timer_graph *callee)
{
  struct timer_arc *entry = &callee->flows.arcs[callee->entry_arc];
  double entered = entry->flow, called = total_flow (link->calls);
  double all = fmax (entered, called);
  callee->jumped_share = total_flow (link->tail_calls) / all;
  callee->indirect_share = 1 - called / all;
  callee->stalled_share = fmin (stalled_calls (link) / all, 1);
  if (!link->calls)
    return;

  double gap = entered - called, slack = params.link_slack * entered * called;
  double penalty = 1 / (slack + gap_variance (link, entered, called));
  double slope = penalty * (gap + slack * link->multiplier / all);
  link->multiplier = slope * all;
  /* Anticipate the next round's rise, or else the gap would swing.  */
  slope += slack * penalty * penalty * gap;

  /* A call can retire together with its callee and get no sample.  So where
     entries exceed calls, the calls move more than the entry.  */
  double call_bias
      = link->address_taken
            ? 1
            : clamp (pow (entered / called, params.call_bias_power), 1,
                     params.max_call_bias);
  entry->slope += slope / call_bias;
  entry->curvature += params.link_damping * penalty;
  slope *= call_bias;
  penalty *= call_bias;
  /* That pull fades as the gap grows.  But few functions have other callers
     than those we see, and the calls of a busy one may lie in the shadow of
     its work.  */
  double unexplained = link->address_taken ? 0 : fmax (gap, 0) / entered;
  double pull = params.unexplained_entries_weight * unexplained * entered
                / (entered + 1) / called;
  slope += pull;
  penalty += pull / called;
  /* All the calls move at once, so each gets the curvature that it would have
     if it had to move the others.  */
  ARRAY_FOR_EACH (call, link->calls)
    {
      (*call)->slope -= slope;
      (*call)->curvature
          += params.link_damping * penalty * called / (*call)->flow;
    }
}

/* The calls are estimates too, and known about as well as one instruction.  */
void
call_link_weigh_certainty (const struct call_link *link,
                           struct timer_graph *callee)
{
  struct timer_arc *entry = &callee->flows.arcs[callee->entry_arc];
  double share = fmin (total_flow (link->calls) / entry->flow, 1);
  entry->curvature += share / (entry->flow * entry->flow);
}

void
call_link_deinit (struct call_link *link)
{
  arrfree (link->calls);
  arrfree (link->tail_calls);
  arrfree (link->early_callers);
}
