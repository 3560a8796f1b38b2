/* One function as a circulation, with its samples.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/timer/graph.h"

#include "common/util/base.h"
#include "common/util/map.h"
#include "common/util/params.h"

#include <math.h>

/* Each block has two nodes, at the ends of its arc.  */
#define OUTSIDE 0
#define START_OF(block) (2 * (block) + 1)
#define END_OF(block) (2 * (block) + 2)

/* Add the observations of BLOCK.  */
static void
add_observations (struct timer_graph *graph, uint32_t block,
                  const double *samples)
{
  const struct machine_block *extent = &graph->code->blocks[block];
  uint32_t end = extent->first + extent->n_instructions;
  uint32_t skid = !graph->precise;
  struct observation sums[N_COST_CLASSES] = { 0 };
  for (uint32_t i = extent->first; i + skid < end; i++)
    {
      const struct instruction *instruction = &graph->code->instructions[i];
      struct observation observation = {
        .block = block,
        .n_instructions = 1,
        .cost = cost_class_of (instruction, graph->code->instructions + end),
        .is_first = i == extent->first,
        .samples = samples ? samples[i + skid] : 0,
      };
      if (observation.is_first)
        arrput (graph->observations, observation);
      else
        {
          observation.n_instructions += sums[observation.cost].n_instructions;
          observation.samples += sums[observation.cost].samples;
          sums[observation.cost] = observation;
        }
    }
  for (int i = 0; i < N_COST_CLASSES; i++)
    if (sums[i].n_instructions > 0)
      arrput (graph->observations, sums[i]);
}

/* After a misprediction, the wait for the first instruction and the wait for
   its result take about equally long, and the next few have caught up by then.
   Return how well BLOCK of CODE, which has SAMPLES and is reached with ARRIVAL
   samples, shows those two peaks.  That does not depend on any flow.  A call
   makes the second peak by itself, and so shows nothing.  */
static double
signature_of (const struct machine_function *code, uint32_t block,
              const double *samples, double arrival)
{
  const struct machine_block *extent = &code->blocks[block];
  if (extent->n_instructions < (uint32_t)params.min_signature_length
      || code->instructions[extent->first].control != CONTROL_NEXT)
    return 0;
  double total = arrival + params.signature_samples;
  for (uint32_t i = 1;
       i < extent->n_instructions && i < (uint32_t)params.max_signature_length;
       i++)
    total += samples[extent->first + i];
  double share = 2 * fmin (arrival, samples[extent->first + 1]) / total;
  return clamp ((share - params.faint_signature)
                    / (params.plain_signature - params.faint_signature),
                0, 1);
}

static void
add_block (struct timer_graph *graph, uint32_t block, const double *samples,
           const struct timer_model *model)
{
  struct graph_block state = { .exit_arc = NO_ARC, .dispatcher_arc = NO_ARC };
  if (samples && !graph->precise)
    {
      const struct machine_block *extent = &graph->code->blocks[block];
      state.arrival_samples = samples[extent->first];
      if (extent->n_instructions > 1)
        state.second_samples = samples[extent->first + 1];
      state.signature
          = signature_of (graph->code, block, samples, state.arrival_samples);
    }
  arrput (graph->blocks, state);

  size_t first_observation = arrlenu (graph->observations);
  add_observations (graph, block, samples);
  double total = state.arrival_samples, cycles = 1;
  for (size_t i = first_observation; i < arrlenu (graph->observations); i++)
    {
      const struct observation *observation = &graph->observations[i];
      total += observation->samples;
      cycles += observation->n_instructions
                * model->costs[observation->cost].cycles;
    }
  circulation_add (&graph->flows, START_OF (block), END_OF (block),
                   (total + params.initial_block_samples) / cycles);
  arrlast (graph->flows.arcs).is_needed = total > 0;
}

/* Complete TRANSFER, which ends at the node TO, and return its arc.  */
static uint32_t
add_transfer (struct timer_graph *graph, struct timer_transfer transfer,
              uint32_t to)
{
  uint32_t from = OUTSIDE;
  double flow = INFINITY;
  if (transfer.source_arc != NO_ARC)
    {
      from = graph->flows.ends[transfer.source_arc].to;
      flow = flow_of (graph, transfer.source_arc);
    }
  if (transfer.dest != NO_BLOCK)
    {
      struct timer_arc *dest = &graph->flows.arcs[transfer.dest];
      /* Without samples it could not climb from near zero, however much flow
         the other blocks leave over.  */
      if (transfer.guess == EDGE_SHORT)
        dest->flow = fmax (dest->flow, flow * params.initial_short_share);
      flow = fmin (flow, dest->flow);
    }
  transfer.arc = circulation_add (&graph->flows, from, to, flow);
  arrput (graph->transfers, transfer);
  return transfer.arc;
}

/* Add transfers from SOURCE_ARC along the N_EDGES edges from FIRST on.  */
static void
add_edges (struct timer_graph *graph, uint32_t source_arc, uint32_t first,
           uint32_t n_edges, bool is_choice)
{
  for (uint32_t i = first; i < first + n_edges; i++)
    {
      const struct machine_edge *edge = &graph->code->edges[i];
      struct timer_transfer transfer
          = { .source_arc = source_arc,
              .dest = edge->dest,
              .cost = cost_class_of_edge (graph->code, edge),
              .guess = edge_class_of (graph->code, edge),
              .is_fused = ends_in_fused_jump (graph->code, edge->src),
              .is_choice = is_choice };
      graph->arc_of_edge[i]
          = add_transfer (graph, transfer, START_OF (edge->dest));
    }
}

/* Samples cannot tell which of several indirect jumps led to a block, so those
   that have the same targets, as in an interpreter, share a dispatcher.
   DISPATCHERS maps the targets to the first edge that uses it.  */
static void
add_dispatch (struct timer_graph *graph, struct map *dispatchers,
              uint32_t first, uint32_t n_edges)
{
  struct machine_edge *edges = graph->code->edges;
  uint32_t block = edges[first].src;
  AUTO_FREE uint32_t *targets = XNEWVEC (uint32_t, n_edges);
  for (uint32_t i = 0; i < n_edges; i++)
    targets[i] = edges[first + i].dest;

  struct circulation *flows = &graph->flows;
  void **slot = map_slot (dispatchers, targets, n_edges * sizeof *targets);
  const struct machine_edge *twin = *slot;
  uint32_t dispatcher;
  if (twin)
    {
      dispatcher = graph->blocks[twin->src].dispatcher_arc;
      flows->arcs[dispatcher].flow += flow_of (graph, block);
      memcpy (&graph->arc_of_edge[first], &graph->arc_of_edge[twin - edges],
              n_edges * sizeof *graph->arc_of_edge);
    }
  else
    {
      *slot = &edges[first];
      dispatcher = circulation_add (flows, flows->n_nodes, flows->n_nodes + 1,
                                    flow_of (graph, block));
      flows->n_nodes += 2;
      add_edges (graph, dispatcher, first, n_edges, true);
    }
  graph->blocks[block].dispatcher_arc = dispatcher;
  struct timer_transfer transfer
      = { .source_arc = block,
          .dest = NO_BLOCK,
          .guess = EDGE_FALL_THROUGH,
          .is_choice = graph->code->blocks[block].may_leave };
  add_transfer (graph, transfer, flows->ends[dispatcher].from);
}

/* Add the ways on from BLOCK, whose edges are the N_EDGES from FIRST on.  */
static void
connect_block (struct timer_graph *graph, struct map *dispatchers,
               uint32_t block, uint32_t first, uint32_t n_edges)
{
  const struct machine_block *extent = &graph->code->blocks[block];
  if (extent->padding)
    {
      for (uint32_t i = first; i < first + n_edges; i++)
        graph->arc_of_edge[i] = block;
      return;
    }
  bool leaves = extent->may_leave || n_edges == 0;
  if (n_edges > 0
      && last_instruction (graph->code, block)->control
             == CONTROL_INDIRECT_JUMP)
    add_dispatch (graph, dispatchers, first, n_edges);
  else
    add_edges (graph, block, first, n_edges, n_edges + leaves > 1);

  struct timer_transfer way_out = { .source_arc = block,
                                    .dest = NO_BLOCK,
                                    .guess = EDGE_FORWARD,
                                    .is_choice = n_edges > 0 };
  if (leaves)
    graph->blocks[block].exit_arc = add_transfer (graph, way_out, OUTSIDE);
  struct timer_transfer way_in
      = { .source_arc = NO_ARC, .dest = block, .cost = COST_CALL };
  if (block == graph->code->entry_block)
    graph->entry_arc = add_transfer (graph, way_in, START_OF (block));
  else if (extent->landing_pad)
    add_transfer (graph, way_in, START_OF (block));
}

void
timer_graph_init (struct timer_graph *graph,
                  const struct machine_function *code, const double *samples,
                  bool precise, const struct timer_model *model)
{
  uint32_t n_blocks = arrlenu (code->blocks);
  *graph = (struct timer_graph){ .code = code,
                                 .precise = precise,
                                 .flows.n_nodes = START_OF (n_blocks) };
  for (uint32_t block = 0; block < n_blocks; block++)
    add_block (graph, block, samples, model);

  SCOPED (map) dispatchers = { 0 };
  arrsetlen (graph->arc_of_edge, arrlenu (code->edges));
  for (uint32_t block = 0, end = 0; block < n_blocks; block++)
    {
      uint32_t first = end;
      while (end < arrlenu (code->edges) && code->edges[end].src == block)
        end++;
      connect_block (graph, &dispatchers, block, first, end - first);
    }
  circulation_prepare (&graph->flows);
}

void
timer_graph_deinit (struct timer_graph *graph)
{
  circulation_deinit (&graph->flows);
  arrfree (graph->blocks);
  arrfree (graph->transfers);
  arrfree (graph->observations);
  arrfree (graph->arc_of_edge);
}

void
timer_graph_follow_jump (struct timer_graph *graph, uint32_t block,
                         const struct machine_function *callee,
                         const double *samples)
{
  struct graph_block *state = &graph->blocks[block];
  state->signature = signature_of (callee, callee->entry_block, samples,
                                   state->arrival_samples);
}

uint32_t
timer_graph_call_arc (const struct timer_graph *graph, uint32_t index)
{
  uint32_t block = machine_block_of (graph->code, index);
  uint32_t exit_arc = graph->blocks[block].exit_arc;
  return graph->code->instructions[index].control == CONTROL_CONDITIONAL
                 && exit_arc != NO_ARC
             ? exit_arc
             : block;
}

double
timer_graph_edge_flow (const struct timer_graph *graph, uint32_t edge)
{
  uint32_t src = graph->code->edges[edge].src;
  uint32_t dispatcher = graph->blocks[src].dispatcher_arc;
  double flow = flow_of (graph, graph->arc_of_edge[edge]);
  return dispatcher == NO_ARC
             ? flow
             : flow * flow_of (graph, src) / flow_of (graph, dispatcher);
}
