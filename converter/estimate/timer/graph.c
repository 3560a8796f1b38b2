/* One function as a circulation, with its samples.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/timer/graph.h"

#include "common/util/base.h"
#include "common/util/map.h"
#include "common/util/params.h"
#include "converter/estimate/timer/trips.h"

#include <math.h>

/* One in this many samples of a load may land an instruction late.  */
#define SKID_DIVISOR 4

/* Each block has two nodes, at the ends of its arc.  */
#define OUTSIDE 0
#define START_OF(block) (2 * (block) + 1)
#define END_OF(block) (2 * (block) + 2)

static bool
follows_load (const struct machine_function *code, uint32_t index)
{
  const struct instruction *insn = &code->instructions[index];
  return index > 0 && insn[-1].control == CONTROL_NEXT
         && cost_class_of (insn - 1, insn) == COST_LOAD;
}

/* Add the observations of BLOCK.  */
static void
add_observations (struct timer_graph *graph, uint32_t block,
                  const double *samples, const struct timer_model *model)
{
  const struct machine_function *code = graph->code;
  const struct machine_block *extent = &code->blocks[block];
  const struct instruction *end = last_instruction (code, block) + 1;
  uint32_t skid = !model->is_precise;
  /* The time of the last instructions shows on the edges.  */
  uint32_t n_left_out
      = skid
        + (skid && !model->hides_edges && ends_in_fused_jump (code, block));
  uint32_t n_unsampled[N_COST_CLASSES] = { 0 };
  for (uint32_t i = extent->first; i + n_left_out <= block_last (extent); i++)
    {
      struct observation observation = {
        .block = block,
        .n_instructions = 1,
        .cost = cost_class_of (&code->instructions[i], end),
        .is_first = i == extent->first,
        .samples = samples ? samples[i + skid] : 0,
      };
      observation.may_wait
          = observation.cost == COST_LOAD
            || (observation.samples > 0 && follows_load (code, i)
                && observation.samples * SKID_DIVISOR > samples[i + skid - 1]);
      if (observation.is_first || observation.samples > 0)
        arrput (graph->observations, observation);
      else
        n_unsampled[observation.cost]++;
    }
  for (int i = 0; i < N_COST_CLASSES; i++)
    if (n_unsampled[i] > 0)
      arrput (graph->observations,
              ((struct observation){ .block = block,
                                     .n_instructions = n_unsampled[i],
                                     .cost = i,
                                     .may_wait = i == COST_LOAD }));
}

/* After a misprediction, the first instruction is long in coming, and the next
   few catch up.  Return how well BLOCK of CODE, which has SAMPLES, shows that.
   The samples of a first load may be a cache miss, so they count only as far
   as the ARRIVAL samples before it match them.  BEFORE are further samples of
   the wait.  None of this depends on any flow.  */
static double
signature_of (const struct machine_function *code, uint32_t block,
              const double *samples, double arrival, double before)
{
  const struct machine_block *extent = &code->blocks[block];
  const struct instruction *first = &code->instructions[extent->first];
  if (extent->n_instructions < (uint32_t)params.min_signature_length
      || first->control != CONTROL_NEXT)
    return 0;
  double total = arrival + before + params.signature_samples;
  for (uint32_t i = 1;
       i < extent->n_instructions && i < (uint32_t)params.max_signature_length;
       i++)
    total += samples[extent->first + i];
  double second = samples[extent->first + 1];
  bool may_be_slow = first->loads || first->stores
                     || first->operation >= OPERATION_MULTIPLY;
  double wait = before + fmin (arrival, second)
                + (may_be_slow ? fmin (arrival, second) : second);
  return clamp ((wait / total - params.faint_signature)
                    / (params.plain_signature - params.faint_signature),
                0, 1);
}

/* Return a first guess at the flow of BLOCK, whose observations are those from
   FIRST on.  */
static double
initial_flow (const struct timer_graph *graph, uint32_t block, size_t first,
              const struct timer_model *model)
{
  double total = graph->blocks[block].arrival_samples, cycles = 1;
  for (size_t i = first; i < arrlenu (graph->observations); i++)
    {
      const struct observation *observation = &graph->observations[i];
      total += observation->samples;
      cycles += observation->n_instructions
                * model->costs[observation->cost].cycles;
    }
  return (total + params.initial_block_samples) / cycles;
}

static void
add_block (struct timer_graph *graph, uint32_t block, const double *samples,
           const struct timer_model *model)
{
  const struct machine_block *extent = &graph->code->blocks[block];
  struct graph_block state
      = { .density = sample_density (extent, samples),
          .weight = pow (extent->n_instructions, -model->correlation),
          .exit_arc = NO_ARC,
          .dispatcher_arc = NO_ARC };
  if (samples && !model->is_precise)
    {
      state.arrival_samples = samples[extent->first];
      state.signature = signature_of (graph->code, block, samples,
                                      state.arrival_samples, 0);
    }
  arrput (graph->blocks, state);

  size_t first_observation = arrlenu (graph->observations);
  add_observations (graph, block, samples, model);
  circulation_add (&graph->flows, START_OF (block), END_OF (block),
                   initial_flow (graph, block, first_observation, model));
  arrlast (graph->flows.arcs).is_needed = state.density > 0;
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
              .is_hidden = graph->hides_edges
                           && ends_in_fused_jump (graph->code, edge->src),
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

/* Where nearly all the time is spent on loads, any of them may miss the cache
   or not, and only the other instructions tell how often they ran.  */
static double
weight_of_loads (const struct timer_graph *graph,
                 const struct timer_model *model)
{
  double loads = 0, others = params.signature_samples;
  ARRAY_FOR_EACH (observation, graph->observations)
    *(observation->may_wait ? &loads : &others) += observation->samples;
  ARRAY_FOR_EACH (block, graph->blocks)
    others += block->arrival_samples;
  return 1 / (1 + loads / others / model->waiting_odds);
}

/* Divide each branch as its samples do, if both sides are reached only from
   it.  */
static void
note_raw_shares (struct timer_graph *graph)
{
  AUTO_FREE uint32_t *n_ways = XCNEWVEC (uint32_t, arrlenu (graph->blocks));
  ARRAY_FOR_EACH (transfer, graph->transfers)
    if (transfer->dest != NO_BLOCK)
      n_ways[transfer->dest]++;
  for (size_t i = 1; i < arrlenu (graph->transfers); i++)
    {
      struct timer_transfer *b = &graph->transfers[i], *a = b - 1;
      if (a->source_arc != b->source_arc || a->guess == EDGE_CASE
          || a->dest == NO_BLOCK || b->dest == NO_BLOCK || n_ways[a->dest] > 1
          || n_ways[b->dest] > 1)
        continue;
      double first = graph->blocks[a->dest].density;
      double second = graph->blocks[b->dest].density;
      a->raw_share = first / (first + second + 1);
      b->raw_share = second / (first + second + 1);
    }
}

/* Return how often BLOCK runs for one pass through the counted loops around
   it.  TRIPS has those of each header, or 0.  */
static double
repeats_of (const struct dominance *dominance, const uint32_t *trips,
            uint32_t block)
{
  double repeats = 1;
  for (uint32_t header = dominance->blocks[block].loop; header != NO_BLOCK;
       header = dominance->blocks[header].outer)
    repeats *= fmax (trips[header], 1);
  return repeats;
}

/* Put the way BACK to the top of a loop of so many TRIPS in line before the
   way OUT of it.  That leaves the flow no choice.  */
static void
straighten_loop (struct timer_graph *graph, struct timer_transfer *back,
                 struct timer_transfer *out, double trips)
{
  struct circulation *flows = &graph->flows;
  flows->ends[back->arc].to = flows->ends[out->arc].from = flows->n_nodes++;
  flows->arcs[back->arc].repeats *= (trips - 1) / trips;
  flows->arcs[out->arc].repeats /= trips;
  flows->arcs[out->arc].flow = flow_of (graph, out->source_arc) / trips;
  back->is_choice = out->is_choice = false;
}

static bool
has_counted_loop (const struct machine_function *code)
{
  ARRAY_FOR_EACH (edge, code->edges)
    if (edge->trips)
      return true;
  return false;
}

static void
bind_counted_loops (struct timer_graph *graph, const double *samples)
{
  const struct machine_function *code = graph->code;
  if (!has_counted_loop (code))
    return;
  SCOPED (dominance) dominance;
  machine_dominance_init (&dominance, code);
  AUTO_FREE uint32_t *trips = binding_trips (code, &dominance, samples);
  struct timer_arc *arcs = graph->flows.arcs;
  for (uint32_t block = 0; block < arrlenu (code->blocks); block++)
    arcs[block].repeats = repeats_of (&dominance, trips, block);
  ARRAY_FOR_EACH (transfer, graph->transfers)
    if (transfer->source_arc != NO_ARC)
      arcs[transfer->arc].repeats = arcs[transfer->source_arc].repeats;

  struct timer_transfer *back = graph->transfers;
  ARRAY_FOR_EACH (edge, code->edges)
    if (edge->trips && trips[edge->dest])
      {
        while (back->arc != graph->arc_of_edge[edge - code->edges])
          back++;
        straighten_loop (graph, back, edge->taken ? back - 1 : back + 1,
                         edge->trips);
      }
}

void
timer_graph_init (struct timer_graph *graph,
                  const struct machine_function *code, const double *samples,
                  const struct timer_model *model)
{
  uint32_t n_blocks = arrlenu (code->blocks);
  *graph = (struct timer_graph){ .code = code,
                                 .hides_edges = model->hides_edges,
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
  graph->load_weight = weight_of_loads (graph, model);
  note_raw_shares (graph);
  bind_counted_loops (graph, samples);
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
timer_graph_follow_call (struct timer_graph *graph, uint32_t block,
                         const struct machine_function *callee,
                         const double *samples)
{
  struct graph_block *state = &graph->blocks[block];
  state->signature = signature_of (
      callee, callee->entry_block, samples, state->arrival_samples,
      samples[callee->blocks[callee->entry_block].first]);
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
