/* Counts of machine blocks, edges and calls from plain samples.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Each round takes one step towards the likeliest flow through every function.
   Between rounds, each function and its call sites tell each other what they
   believe, since their counts must agree.  docs/estimation.md has more.  */

#include "converter/correlate/timer-counts.h"

#include "common/base.h"
#include "converter/correlate/indirect-calls.h"
#include "converter/correlate/timer-graph.h"

#include <math.h>

/* Rounds within functions, then with calls, then after pruning.  */
#define LOCAL_ROUNDS 3
#define LINKED_ROUNDS 9
#define FINAL_ROUNDS 3

/* A callee without samples is looked at once a call has this much flow.  */
#define NOTABLE_FLOW 0.02

/* Code without samples is taken not to have run unless it has this much flow,
   or this share of that of a branch or a callee that did run.  */
#define CREDIBLE_FLOW 0.1
#define CREDIBLE_SHARE 0.1

/* The table of costs is worth this many samples of each class.  */
#define TABLE_SAMPLES 100

/* What is known of one symbol.  The arrays are stb arrays.  */
struct estimate
{
  struct executed_function *function; /* Null unless it may have run.  */
  double *samples;                    /* By instruction, or null.  */
  bool address_taken;
  bool is_live; /* It is taken to have run.  */
  struct timer_graph graph;
  struct arc *entry, **calls; /* The latter are its callers'.  */
};

struct estimator
{
  struct roster *roster;
  struct timer_model model;
  bool precise;
  struct estimate *by_symbol;
  struct estimate **active; /* An stb array of those with a graph.  */
};

static struct estimate *
estimate_of (const struct estimator *estimator, const struct symbol *symbol)
{
  const struct symbol *symbols = binary_symbols (estimator->roster->binary);
  return &estimator->by_symbol[symbol - symbols];
}

static void
gather_samples (struct estimator *estimator,
                const struct recorded_binary *samples)
{
  const struct sample_total *total = &samples->plain;
  ARRAY_FOR_EACH (address, samples->addresses)
    {
      struct site site;
      if (!roster_locate (estimator->roster, address, EVIDENCE_TIMER, &site))
        continue;
      roster_credit (estimator->roster, site.function, address,
                     EVIDENCE_TIMER);
      const struct machine_function *code = &site.function->code;
      struct estimate *estimate = estimate_of (estimator, code->symbol);
      if (!estimate->samples)
        estimate->samples = XCNEWVEC (double, arrlenu (code->instructions));
      /* Where the period varies, a sample counts for its own.  */
      estimate->samples[site.instruction] += address->events && total->events
                                                 ? (double)address->events
                                                       * (double)total->samples
                                                       / (double)total->events
                                                 : (double)address->count;
    }
}

static bool
is_direct (const struct executed_function *caller,
           const struct executed_call *call)
{
  enum control control = caller->code.instructions[call->instruction].control;
  return control != CONTROL_INDIRECT_CALL && control != CONTROL_INDIRECT_JUMP;
}

static struct arc *
arc_of_call (const struct estimate *caller, const struct executed_call *call)
{
  uint32_t arc = timer_graph_call_arc (&caller->graph, call->instruction);
  return &caller->graph.flows.arcs[arc];
}

/* Start to estimate SYMBOL, unless that has been done.  */
static void
activate (struct estimator *estimator, const struct symbol *symbol)
{
  struct estimate *estimate = estimate_of (estimator, symbol);
  if (estimate->function)
    return;
  struct executed_function *function
      = roster_function (estimator->roster, symbol);
  if (arrlen (function->code.blocks) == 0)
    return;
  estimate->function = function;
  timer_graph_init (&estimate->graph, &function->code, estimate->samples,
                    estimator->precise, &estimator->model);
  estimate->entry = &estimate->graph.flows.arcs[estimate->graph.entry_arc];
  ARRAY_FOR_EACH (call, function->calls)
    if (is_direct (function, call))
      arrput (estimate_of (estimator, call->callee)->calls,
              arc_of_call (estimate, call));
  arrput (estimator->active, estimate);
}

/* A function without samples is evidence too: that its callers were rare.  */
static void
activate_callees (struct estimator *estimator)
{
  for (size_t i = 0, count = arrlenu (estimator->active); i < count; i++)
    {
      const struct estimate *caller = estimator->active[i];
      ARRAY_FOR_EACH (call, caller->function->calls)
        if (is_direct (caller->function, call)
            && arc_of_call (caller, call)->flow > NOTABLE_FLOW)
          activate (estimator, call->callee);
    }
}

/* Return the variance allowed between the flow that ENTERED CALLEE and that
   with which it was CALLED directly.  It grows with the gap, which other
   callers may explain: easily so, if they have a pointer to it.  */
static double
tolerance (const struct estimate *callee, double entered, double called)
{
  double gap = entered - called;
  double doubt = gap < 0 ? 0.15 : callee->address_taken ? 10 : 0.05;
  return 0.025 * entered * called + 0.03 * (entered + called)
         + doubt * gap * gap;
}

/* Draw the entry of CALLEE and the sum of its calls together.  All the calls
   move at once, so each is made as stiff as if it had to move the others.  */
static void
reconcile (struct estimate *callee)
{
  double entered = callee->entry->flow, called = 0;
  ARRAY_FOR_EACH (call, callee->calls)
    called += (*call)->flow;
  double stiffness = 1 / tolerance (callee, entered, called);
  double pull = stiffness * (entered - called);

  callee->entry->slope += pull;
  callee->entry->curvature += 1.5 * stiffness;
  ARRAY_FOR_EACH (call, callee->calls)
    {
      (*call)->slope -= pull;
      (*call)->curvature += 1.5 * stiffness * called / (*call)->flow;
    }
}

/* Processors differ in where their samples land.  Move the cost of each class
   to what BALANCE found, keeping their overall level.  */
static void
calibrate (struct timer_model *model, const struct timer_model *initial,
           const struct cost_balance *balance)
{
  double factors[N_COST_CLASSES], level = 0, weight = 0;
  for (int i = 0; i < N_COST_CLASSES; i++)
    {
      double so_far = model->costs[i].cycles / initial->costs[i].cycles;
      factors[i] = (balance->seen[i] + TABLE_SAMPLES)
                   / (balance->predicted[i] / so_far + TABLE_SAMPLES);
      level += (balance->seen[i] + TABLE_SAMPLES) / factors[i];
      weight += balance->seen[i] + TABLE_SAMPLES;
    }
  for (int i = 0; i < N_COST_CLASSES; i++)
    {
      double factor = factors[i] * level / weight;
      model->costs[i].cycles = initial->costs[i].cycles * factor;
      model->costs[i].dispersion = initial->costs[i].dispersion * factor;
    }
}

static void
step_functions (struct estimator *estimator, struct cost_balance *balance)
{
  *balance = (struct cost_balance){ 0 };
  ARRAY_FOR_EACH (estimate, estimator->active)
    {
      timer_graph_weigh (&(*estimate)->graph, &estimator->model, balance);
      circulation_step (&(*estimate)->graph.flows);
    }
}

static void
reconcile_all (struct estimator *estimator)
{
  ARRAY_FOR_EACH (estimate, estimator->active)
    if ((*estimate)->calls)
      reconcile (*estimate);
}

/* Mark the arcs of ESTIMATE and of its callers that must have run, besides
   those with samples.  */
static void
mark_credible (struct estimate *estimate)
{
  ARRAY_FOR_EACH (arc, estimate->graph.flows.arcs)
    if (arc->flow >= CREDIBLE_FLOW)
      arc->is_needed = true;
  if (estimate->samples)
    ARRAY_FOR_EACH (call, estimate->calls)
      if ((*call)->flow >= CREDIBLE_SHARE * estimate->entry->flow)
        (*call)->is_needed = true;
}

static bool
has_needed_arc (const struct estimate *estimate)
{
  ARRAY_FOR_EACH (arc, estimate->graph.flows.arcs)
    if (arc->is_needed)
      return true;
  return false;
}

static void
add_live (struct estimate ***live, struct estimate *estimate)
{
  if (estimate->is_live)
    return;
  estimate->is_live = estimate->entry->is_needed = true;
  arrput (*live, estimate);
}

/* The guesses give every path a trickle of flow.  Close those that have
   nothing else to show, so that they come out as never run.  */
static void
prune (struct estimator *estimator)
{
  struct estimate **live = NULL;
  ARRAY_FOR_EACH (estimate, estimator->active)
    mark_credible (*estimate);
  ARRAY_FOR_EACH (estimate, estimator->active)
    if (has_needed_arc (*estimate))
      add_live (&live, *estimate);

  for (size_t i = 0; i < arrlenu (live); i++)
    {
      struct estimate *caller = live[i];
      circulation_prune (&caller->graph.flows, CREDIBLE_SHARE);
      ARRAY_FOR_EACH (call, caller->function->calls)
        {
          struct estimate *callee = estimate_of (estimator, call->callee);
          if (callee->function && is_direct (caller->function, call)
              && !arc_of_call (caller, call)->is_closed)
            add_live (&live, callee);
        }
    }
  ARRAY_FOR_EACH (estimate, estimator->active)
    if (!(*estimate)->is_live)
      circulation_prune (&(*estimate)->graph.flows, CREDIBLE_SHARE);
  arrfree (estimator->active);
  estimator->active = live;
}

static void
solve (struct estimator *estimator, const struct timer_model *initial)
{
  struct cost_balance balance;
  for (int round = 0; round < LOCAL_ROUNDS; round++)
    step_functions (estimator, &balance);
  for (int round = 0; round < LINKED_ROUNDS + FINAL_ROUNDS; round++)
    {
      if (round == LINKED_ROUNDS)
        prune (estimator);
      calibrate (&estimator->model, initial, &balance);
      reconcile_all (estimator);
      if (round < LINKED_ROUNDS - LOCAL_ROUNDS)
        activate_callees (estimator);
      step_functions (estimator, &balance);
    }
}

static void
set_count (struct counts *counts, double flow)
{
  counts->of[EVIDENCE_TIMER] = llround (flow * TIMER_COUNT_UNIT);
}

static void
write_counts (const struct estimate *estimate)
{
  struct executed_function *function = estimate->function;
  const struct timer_graph *graph = &estimate->graph;
  set_count (&function->entry, estimate->entry->flow);
  for (uint32_t i = 0; i < arrlenu (function->blocks); i++)
    set_count (&function->blocks[i], graph->flows.arcs[i].flow);
  for (uint32_t i = 0; i < arrlenu (function->edges); i++)
    set_count (&function->edges[i], timer_graph_edge_flow (graph, i));
  ARRAY_FOR_EACH (call, function->calls)
    if (is_direct (function, call))
      set_count (&call->counts, arc_of_call (estimate, call)->flow);
}

void
count_timer_samples (struct roster *roster,
                     const struct recorded_binary *samples,
                     const struct timer_model *model)
{
  const struct symbol *symbols = binary_symbols (roster->binary);
  struct estimator estimator = {
    .roster = roster,
    .model = *model,
    .precise = samples->plain.precise,
    .by_symbol = XCNEWVEC (struct estimate, arrlenu (symbols)),
  };
  AUTO_ARRAY struct function_pointer *pointers
      = binary_function_pointers (roster->binary);
  ARRAY_FOR_EACH (pointer, pointers)
    estimate_of (&estimator, pointer->target)->address_taken = true;
  gather_samples (&estimator, samples);
  ARRAY_FOR_EACH (symbol, symbols)
    if (estimate_of (&estimator, symbol)->samples)
      activate (&estimator, symbol);

  solve (&estimator, model);
  ARRAY_FOR_EACH (estimate, estimator.active)
    write_counts (*estimate);
  guess_indirect_calls (roster, pointers);

  ARRAY_FOR_EACH (symbol, symbols)
    {
      struct estimate *estimate = estimate_of (&estimator, symbol);
      timer_graph_deinit (&estimate->graph);
      free (estimate->samples);
      arrfree (estimate->calls);
    }
  free (estimator.by_symbol);
  arrfree (estimator.active);
}
