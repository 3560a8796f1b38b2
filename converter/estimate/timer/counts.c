/* Counts of machine blocks, edges and calls from plain samples.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Each round takes one step towards the likeliest flow through every function.
   Between rounds, a function's entry and its calls are drawn together, since
   their counts must agree.  docs/estimation.md has more.  */

#include "converter/estimate/timer/counts.h"

#include "common/util/base.h"
#include "common/util/params.h"
#include "converter/estimate/timer/evidence.h"
#include "converter/estimate/timer/indirect-calls.h"
#include "converter/estimate/timer/link.h"
#include "converter/estimate/timer/margins.h"

#include <math.h>

/* What is known of one symbol.  The arrays are stb arrays.  */
struct estimate
{
  struct executed_function *function;      /* Null unless it may have run.  */
  const struct executed_function *sampled; /* Null unless it has samples.  */
  bool is_live;                            /* It is taken to have run.  */
  struct timer_graph graph;
  struct timer_arc *entry;
  double earlier_entry; /* Its flow a round ago.  */
  struct call_link link;
  double *margins; /* For each arc.  */
};

struct estimator
{
  struct function_table *table;
  struct timer_model model;
  struct estimate *by_symbol;
  struct estimate **active; /* An stb array of those with a graph.  */
};

static struct estimate *
estimate_of (const struct estimator *estimator, const struct symbol *symbol)
{
  const struct symbol *symbols = binary_symbols (estimator->table->binary);
  return &estimator->by_symbol[symbol - symbols];
}

/* Return how many samples of the mean period of TOTAL are worth those of
   ADDRESS.  */
static double
weight_of (const struct tally_entry *address, const struct sample_total *total)
{
  if (!address->events || !total->events)
    return (double)address->count;
  return (double)address->events * (double)total->samples
         / (double)total->events;
}

void
place_timer_samples (struct function_table *table,
                     const struct recorded_binary *samples)
{
  ARRAY_FOR_EACH (address, samples->addresses)
    {
      struct site site;
      if (!function_table_locate (table, address, EVIDENCE_TIMER, &site))
        continue;
      executed_function_credit (site.function, address);
      struct executed_function *function = site.function;
      if (!function->plain_samples)
        function->plain_samples
            = XCNEWVEC (double, arrlenu (function->code.instructions));
      function->plain_samples[site.instruction]
          += weight_of (address, &samples->plain);
    }
}

static bool
is_direct (const struct executed_function *caller,
           const struct executed_call *call)
{
  return !instruction_is_indirect (
      &caller->code.instructions[call->instruction]);
}

static struct timer_arc *
arc_of_call (const struct estimate *caller, const struct executed_call *call)
{
  uint32_t arc = timer_graph_call_arc (&caller->graph, call->instruction);
  return &caller->graph.flows.arcs[arc];
}

/* Tie the direct CALL by CALLER to its callee.  */
static void
link_call (struct estimator *estimator, struct estimate *caller,
           const struct executed_call *call)
{
  struct estimate *callee = estimate_of (estimator, call->callee);
  call_link_add (&callee->link, &caller->graph, call->instruction);

  const struct machine_function *code = &caller->function->code;
  uint32_t block = machine_block_of (code, call->instruction);
  if (callee->sampled && !estimator->model.is_precise
      && code->blocks[block].first == call->instruction
      && code->instructions[call->instruction].control != CONTROL_CONDITIONAL)
    timer_graph_follow_call (&caller->graph, block, &callee->sampled->code,
                             callee->sampled->plain_samples);
}

/* Start to estimate SYMBOL, unless that has been done.  */
static void
activate (struct estimator *estimator, const struct symbol *symbol)
{
  struct estimate *estimate = estimate_of (estimator, symbol);
  if (estimate->function)
    return;
  struct executed_function *function
      = function_table_get (estimator->table, symbol);
  if (arrlen (function->code.blocks) == 0)
    return;
  estimate->function = function;
  timer_graph_init (&estimate->graph, &function->code, function->plain_samples,
                    &estimator->model);
  estimate->entry = &estimate->graph.flows.arcs[estimate->graph.entry_arc];
  ARRAY_FOR_EACH (call, function->calls)
    if (is_direct (function, call))
      link_call (estimator, estimate, call);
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
            && arc_of_call (caller, call)->flow > params.notable_flow)
          activate (estimator, call->callee);
    }
}

static void
step_functions (struct estimator *estimator, struct cost_balance *balance)
{
  *balance = (struct cost_balance){ 0 };
  ARRAY_FOR_EACH (estimate, estimator->active)
    {
      weigh_timer_evidence (&(*estimate)->graph, &estimator->model, balance);
      circulation_step (&(*estimate)->graph.flows);
    }
}

/* Mark the arcs of ESTIMATE and of its callers that must have run, besides
   those with samples.  */
static void
mark_credible (struct estimate *estimate)
{
  ARRAY_FOR_EACH (arc, estimate->graph.flows.arcs)
    if (arc->flow >= params.credible_flow)
      arc->is_needed = true;
  if (estimate->function->plain_samples)
    ARRAY_FOR_EACH (call, estimate->link.calls)
      if ((*call)->flow >= params.credible_share * estimate->entry->flow)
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

/* The guesses give every path a little flow.  Close those that have nothing
   else to show, so that they come out as never run.  */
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
      circulation_prune (&caller->graph.flows, params.credible_share);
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
      circulation_prune (&(*estimate)->graph.flows, params.credible_share);
  arrfree (estimator->active);
  estimator->active = live;
}

static void
step_with_links (struct estimator *estimator,
                 const struct timer_model *initial, bool may_activate,
                 struct cost_balance *balance)
{
  calibrate_costs (&estimator->model, initial, balance);
  ARRAY_FOR_EACH (estimate, estimator->active)
    call_link_fix_up (&(*estimate)->link, &(*estimate)->graph);
  if (may_activate)
    activate_callees (estimator);
  step_functions (estimator, balance);
}

/* Return whether the entries have hardly moved since the last call.  */
static bool
entries_have_settled (struct estimator *estimator)
{
  double moved = 0, total = 0;
  ARRAY_FOR_EACH (estimate, estimator->active)
    {
      double flow = (*estimate)->entry->flow;
      moved += fabs (flow - (*estimate)->earlier_entry);
      total += flow;
      (*estimate)->earlier_entry = flow;
    }
  return moved <= params.settled_share * total;
}

/* This comes before pruning, since what seems never to run may have.  */
static void
find_margins (struct estimator *estimator)
{
  ARRAY_FOR_EACH (estimate, estimator->active)
    call_link_weigh_certainty (&(*estimate)->link, &(*estimate)->graph);
  ARRAY_FOR_EACH (estimate, estimator->active)
    (*estimate)->margins
        = timer_graph_margins (&(*estimate)->graph, &estimator->model);
}

static void
solve (struct estimator *estimator, const struct timer_model *initial)
{
  struct cost_balance balance;
  for (int round = 0; round < params.local_rounds; round++)
    step_functions (estimator, &balance);
  /* More rounds are needed where callers and callees start far apart.  */
  for (int round = 1; round <= params.max_linked_rounds; round++)
    {
      step_with_links (estimator, initial,
                       round <= params.min_linked_rounds - params.local_rounds,
                       &balance);
      if (entries_have_settled (estimator)
          && round >= params.min_linked_rounds)
        break;
    }
  find_margins (estimator);
  prune (estimator);
  for (int round = 0; round < params.final_rounds; round++)
    step_with_links (estimator, initial, false, &balance);
}

/* Whatever ran counts at least once.  */
static void
set_count (struct counts *counts, double flow)
{
  counts->of[EVIDENCE_TIMER]
      = flow > NEGLIGIBLE_FLOW ? llround (fmax (flow * TIMER_COUNT_UNIT, 1))
                               : 0;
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

/* A margin is left out where it is too small to be worth storing.  */
static void
set_margin (struct counts *counts, double margin)
{
  counts->margin = counts->of[EVIDENCE_TIMER] || margin >= params.credible_flow
                       ? llround (fmax (margin * TIMER_COUNT_UNIT, 1))
                       : 0;
}

static void
write_margins (const struct estimate *estimate)
{
  struct executed_function *function = estimate->function;
  const struct timer_graph *graph = &estimate->graph;
  set_margin (&function->entry, estimate->margins[graph->entry_arc]);
  for (uint32_t i = 0; i < arrlenu (function->blocks); i++)
    set_margin (&function->blocks[i], estimate->margins[i]);
  for (uint32_t i = 0; i < arrlenu (function->edges); i++)
    set_margin (&function->edges[i], estimate->margins[graph->arc_of_edge[i]]);
}

void
count_timer_samples (struct function_table *table,
                     const struct timer_model *model)
{
  const struct symbol *symbols = binary_symbols (table->binary);
  struct estimator estimator = {
    .table = table,
    .model = *model,
    .by_symbol = XCNEWVEC (struct estimate, arrlenu (symbols)),
  };
  AUTO_ARRAY struct function_pointer *pointers
      = binary_function_pointers (table->binary);
  ARRAY_FOR_EACH (pointer, pointers)
    estimate_of (&estimator, pointer->target)->link.address_taken = true;
  ARRAY_FOR_EACH (function, table->functions)
    estimate_of (&estimator, (*function)->code.symbol)->sampled
        = (*function)->plain_samples ? *function : NULL;
  ARRAY_FOR_EACH (symbol, symbols)
    if (estimate_of (&estimator, symbol)->sampled)
      activate (&estimator, symbol);

  solve (&estimator, model);
  ARRAY_FOR_EACH (estimate, estimator.active)
    {
      write_counts (*estimate);
      write_margins (*estimate);
    }
  guess_indirect_calls (table, pointers);

  ARRAY_FOR_EACH (symbol, symbols)
    {
      struct estimate *estimate = estimate_of (&estimator, symbol);
      timer_graph_deinit (&estimate->graph);
      free (estimate->margins);
      call_link_deinit (&estimate->link);
    }
  free (estimator.by_symbol);
  arrfree (estimator.active);
}

void
count_timer_samples_alone (struct executed_function *function,
                           const struct timer_model *model)
{
  struct estimate estimate = { .function = function };
  struct timer_graph *graph = &estimate.graph;
  timer_graph_init (graph, &function->code, function->plain_samples, model);
  estimate.entry = &graph->flows.arcs[graph->entry_arc];
  for (int round = 0; round < params.local_rounds + params.min_linked_rounds;
       round++)
    {
      weigh_timer_evidence (graph, model, &(struct cost_balance){ 0 });
      circulation_step (&graph->flows);
    }
  write_counts (&estimate);
  timer_graph_deinit (graph);
}
