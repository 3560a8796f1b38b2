/* The tie between a function's entry and its direct calls.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/timer/link.h"

#include "common/util/base.h"

#include <math.h>

/* The variance allowed between entries and calls has a part that grows with
   their product, and one that grows with their sum.  */
#define RELATIVE_VARIANCE 0.025
#define COUNTING_VARIANCE 0.03

/* A third part grows with the square of the gap, since there may be callers
   that we do not see, above all of a function that data points to.  */
#define EXCESS_CALLS_DOUBT 0.15
#define EXCESS_ENTRIES_DOUBT 0.05
#define POINTER_ENTRIES_DOUBT 10

/* Both sides of a gap move at once; this keeps them from overshooting.  */
#define DAMPING 1.5

/* Within one round a link gives this much more, relative to the product.  A
   stiff one would let its two ends move together only very slowly.  */
#define RELATIVE_GIVE 0.5

/* A call can retire in the shadow of its callee and get no sample.  So where
   entries exceed calls, the calls yield more, by this power of the ratio.  */
#define SHADOW_POWER 0.25
#define MAX_SHADOW 4

/* A stall reaches the callees of this many instructions.  */
#define STALL_REACH 2

void
call_link_add (struct call_link *link, const struct timer_graph *caller,
               uint32_t index)
{
  enum control control = caller->code->instructions[index].control;
  uint32_t block = machine_block_of (caller->code, index);
  struct arc *arc = &caller->flows.arcs[timer_graph_call_arc (caller, index)];
  arrput (link->calls, arc);
  if (control != CONTROL_CALL)
    arrput (link->tail_calls, arc);
  if (control != CONTROL_CONDITIONAL
      && index - caller->code->blocks[block].first < STALL_REACH)
    arrput (link->early_callers, &caller->blocks[block]);
}

/* Return the variance allowed between the flow that ENTERED a function and
   that with which it was CALLED directly.  */
static double
tolerance (const struct call_link *link, double entered, double called)
{
  double gap = entered - called;
  double doubt = gap < 0               ? EXCESS_CALLS_DOUBT
                 : link->address_taken ? POINTER_ENTRIES_DOUBT
                                       : EXCESS_ENTRIES_DOUBT;
  return RELATIVE_VARIANCE * entered * called
         + COUNTING_VARIANCE * (entered + called) + doubt * gap * gap;
}

static double
total_flow (struct arc **arcs)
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

/* This is the method of multipliers: the link gives, but its tension builds up
   from round to round until the gap is as small as if it did not.  */
void
call_link_reconcile (struct call_link *link, struct timer_graph *callee)
{
  struct arc *entry = &callee->flows.arcs[callee->entry_arc];
  double entered = entry->flow, called = total_flow (link->calls);
  double all = fmax (entered, called);
  callee->jumped_share = total_flow (link->tail_calls) / all;
  callee->indirect_share = 1 - called / all;
  callee->stalled_share = fmin (stalled_calls (link) / all, 1);
  if (!link->calls)
    return;

  double gap = entered - called, give = RELATIVE_GIVE * entered * called;
  double stiffness = 1 / (give + tolerance (link, entered, called));
  double pull = stiffness * (gap + give * link->tension / all);
  link->tension = pull * all;
  /* Anticipate the next round's rise, or else the gap would swing.  */
  pull += give * stiffness * stiffness * gap;

  double shadow
      = link->address_taken
            ? 1
            : clamp (pow (entered / called, SHADOW_POWER), 1, MAX_SHADOW);
  entry->slope += pull / shadow;
  entry->curvature += DAMPING * stiffness;
  pull *= shadow;
  stiffness *= shadow;
  /* All the calls move at once, so each is made as stiff as if it had to move
     the others.  */
  ARRAY_FOR_EACH (call, link->calls)
    {
      (*call)->slope -= pull;
      (*call)->curvature += DAMPING * stiffness * called / (*call)->flow;
    }
}

void
call_link_deinit (struct call_link *link)
{
  arrfree (link->calls);
  arrfree (link->tail_calls);
  arrfree (link->early_callers);
}
