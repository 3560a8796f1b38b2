/* One function's samples, as evidence about the flow through it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/correlate/timer-graph.h"

#include "common/base.h"
#include "common/map.h"

#include <math.h>

#define NO_ARC UINT32_MAX
#define NO_BLOCK UINT32_MAX

/* The first guess at a block's flow pretends that it got this many samples
   more.  */
#define INITIAL_SAMPLES 0.15

/* The lower this is, the sooner a reading far above its prediction is put down
   to a stall.  */
#define OUTLIER_TOLERANCE 4

/* Guesses about a branch count half at this flow.  */
#define GUESS_FADING_FLOW 1

/* Each block has two nodes, at the ends of its arc.  */
#define OUTSIDE 0
#define START_OF(block) (2 * (block) + 1)
#define END_OF(block) (2 * (block) + 2)

struct graph_block
{
  /* Those on its first instruction, where the time to get there shows.  */
  double arrival_samples;
  double predicted_arrival_samples;
  /* The mean, over its executions, of how unlikely the way there was.  */
  double surprise;
  uint32_t exit_arc;       /* Out of the function, or NO_ARC.  */
  uint32_t dispatcher_arc; /* Of the dispatcher that it jumps to, or NO_ARC. */
};

/* An arc that leads on from another.  */
struct passage
{
  uint32_t arc;
  uint32_t source_arc; /* What it takes a share of, or NO_ARC.  */
  uint32_t dest;       /* A block, or NO_BLOCK.  */
  enum cost_class cost : 8;
  enum edge_class guess : 8;
  bool is_choice; /* It is not the only way on from SOURCE_ARC.  */
};

/* The samples of the instructions of one class in one block.  */
struct reading
{
  uint32_t block, n_instructions;
  enum cost_class cost;
  bool is_first; /* It is of the block's first instruction alone.  */
  double samples;
};

/* Add the readings of BLOCK.  */
static void
read_block (struct timer_graph *graph, uint32_t block, const double *samples)
{
  const struct machine_block *extent = &graph->code->blocks[block];
  uint32_t end = extent->first + extent->n_instructions;
  uint32_t skid = !graph->precise;
  struct reading sums[N_COST_CLASSES] = { 0 };
  for (uint32_t i = extent->first; i + skid < end; i++)
    {
      const struct instruction *instruction = &graph->code->instructions[i];
      struct reading reading = {
        .block = block,
        .n_instructions = 1,
        .cost
        = cost_class_of (instruction, i + 1 < end ? instruction + 1 : NULL),
        .is_first = i == extent->first,
        .samples = samples ? samples[i + skid] : 0,
      };
      if (reading.is_first)
        arrput (graph->readings, reading);
      else
        {
          reading.n_instructions += sums[reading.cost].n_instructions;
          reading.samples += sums[reading.cost].samples;
          sums[reading.cost] = reading;
        }
    }
  for (int i = 0; i < N_COST_CLASSES; i++)
    if (sums[i].n_instructions > 0)
      arrput (graph->readings, sums[i]);
}

static void
add_block (struct timer_graph *graph, uint32_t block, const double *samples,
           const struct timer_model *model)
{
  struct graph_block state = { .exit_arc = NO_ARC, .dispatcher_arc = NO_ARC };
  if (samples && !graph->precise)
    state.arrival_samples = samples[graph->code->blocks[block].first];
  arrput (graph->blocks, state);

  size_t first_reading = arrlenu (graph->readings);
  read_block (graph, block, samples);
  double total = state.arrival_samples, cycles = 1;
  for (size_t i = first_reading; i < arrlenu (graph->readings); i++)
    {
      const struct reading *reading = &graph->readings[i];
      total += reading->samples;
      cycles += reading->n_instructions * model->costs[reading->cost].cycles;
    }
  circulation_add (&graph->flows, START_OF (block), END_OF (block),
                   (total + INITIAL_SAMPLES) / cycles);
  arrlast (graph->flows.arcs).is_needed = total > 0;
}

static double
flow_of (const struct timer_graph *graph, uint32_t arc)
{
  return graph->flows.arcs[arc].flow;
}

/* Complete PASSAGE, which ends at the node TO, and return its arc.  */
static uint32_t
add_passage (struct timer_graph *graph, struct passage passage, uint32_t to)
{
  uint32_t from = OUTSIDE;
  double flow = INFINITY;
  if (passage.source_arc != NO_ARC)
    {
      from = graph->flows.ends[passage.source_arc].to;
      flow = flow_of (graph, passage.source_arc);
    }
  if (passage.dest != NO_BLOCK)
    flow = fmin (flow, flow_of (graph, passage.dest));
  passage.arc = circulation_add (&graph->flows, from, to, flow);
  arrput (graph->passages, passage);
  return passage.arc;
}

/* Add passages from SOURCE_ARC along the N_EDGES edges from FIRST on.  */
static void
add_edges (struct timer_graph *graph, uint32_t source_arc, uint32_t first,
           uint32_t n_edges, bool is_choice)
{
  for (uint32_t i = first; i < first + n_edges; i++)
    {
      const struct machine_edge *edge = &graph->code->edges[i];
      struct passage passage
          = { .source_arc = source_arc,
              .dest = edge->dest,
              .cost = cost_class_of_edge (graph->code, edge),
              .guess = edge_class_of (graph->code, edge),
              .is_choice = is_choice };
      graph->arc_of_edge[i]
          = add_passage (graph, passage, START_OF (edge->dest));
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
  struct passage passage
      = { .source_arc = block,
          .dest = NO_BLOCK,
          .guess = EDGE_FALL_THROUGH,
          .is_choice = graph->code->blocks[block].may_leave };
  add_passage (graph, passage, flows->ends[dispatcher].from);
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

  struct passage way_out = { .source_arc = block,
                             .dest = NO_BLOCK,
                             .guess = EDGE_FORWARD,
                             .is_choice = n_edges > 0 };
  if (leaves)
    graph->blocks[block].exit_arc = add_passage (graph, way_out, OUTSIDE);
  struct passage way_in
      = { .source_arc = NO_ARC, .dest = block, .cost = COST_CALL };
  if (block == graph->code->entry_block)
    graph->entry_arc = add_passage (graph, way_in, START_OF (block));
  else if (extent->landing_pad)
    add_passage (graph, way_in, START_OF (block));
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
  arrfree (graph->passages);
  arrfree (graph->readings);
  arrfree (graph->arc_of_edge);
}

/* Weigh SAMPLES against what ARC should have got at COST, which is of CLASS.
   A few samples count in full.  With many, the chance in their number matters
   less than the doubt about the cost, and each counts for less.  */
static void
weigh_samples (struct arc *arc, double samples, struct cost cost,
               enum cost_class class, struct cost_balance *balance)
{
  double predicted = cost.cycles * arc->flow;
  double doubt = OUTLIER_TOLERANCE * (1 + cost.dispersion * arc->flow);
  double trust
      = OUTLIER_TOLERANCE * (doubt + predicted) / (doubt * (doubt + samples));
  double reciprocal = trust / arc->flow;
  arc->slope += (predicted - samples) * reciprocal;
  arc->curvature += (predicted + samples) * reciprocal / (2 * arc->flow);
  balance->seen[class] += trust * samples;
  balance->predicted[class] += trust * predicted;
}

/* Return the chance that a branch does not take PASSAGE.  */
static double
surprise_of (const struct timer_graph *graph, const struct passage *passage)
{
  if (!passage->is_choice)
    return 0;
  double share
      = flow_of (graph, passage->arc) / flow_of (graph, passage->source_arc);
  return share < 1 ? 1 - share : 0;
}

static struct cost
with_penalty (struct cost cost, double chance, struct cost penalty)
{
  return (struct cost){ cost.cycles + chance * penalty.cycles,
                        cost.dispersion + chance * penalty.dispersion };
}

/* The rarer side of a conditional jump is the one that is mispredicted.  */
static struct cost
cost_of_passage (const struct timer_graph *graph,
                 const struct passage *passage,
                 const struct timer_model *model)
{
  struct cost cost = model->costs[passage->cost];
  return passage->cost == COST_INDIRECT_JUMP
             ? cost
             : with_penalty (cost, surprise_of (graph, passage),
                             model->misprediction);
}

/* Divide the samples at the start of each block among the ways there.  */
static void
weigh_arrivals (struct timer_graph *graph, const struct timer_model *model,
                struct cost_balance *balance)
{
  ARRAY_FOR_EACH (block, graph->blocks)
    block->predicted_arrival_samples = block->surprise = 0;
  ARRAY_FOR_EACH (passage, graph->passages)
    if (passage->dest != NO_BLOCK)
      {
        struct graph_block *dest = &graph->blocks[passage->dest];
        double flow = flow_of (graph, passage->arc);
        double share = flow / flow_of (graph, passage->dest);
        dest->surprise
            += (share < 1 ? share : 1) * surprise_of (graph, passage);
        dest->predicted_arrival_samples
            += flow * cost_of_passage (graph, passage, model).cycles;
      }

  ARRAY_FOR_EACH (passage, graph->passages)
    if (passage->dest != NO_BLOCK)
      {
        const struct graph_block *dest = &graph->blocks[passage->dest];
        struct arc *arc = &graph->flows.arcs[passage->arc];
        struct cost cost = cost_of_passage (graph, passage, model);
        double share
            = arc->flow * cost.cycles / dest->predicted_arrival_samples;
        weigh_samples (arc, share * dest->arrival_samples, cost, passage->cost,
                       balance);
      }
}

/* Pretend that each way out of a branch was seen a fraction of a time: a
   Dirichlet prior on its probabilities.  It fades where there is little flow,
   or else a large cold region would be slow to follow its entry.  */
static void
weigh_guesses (struct timer_graph *graph, const struct timer_model *model)
{
  ARRAY_FOR_EACH (passage, graph->passages)
    if (passage->is_choice)
      {
        struct arc *source = &graph->flows.arcs[passage->source_arc];
        double rate = model->guesses[passage->guess]
                      / (source->flow + GUESS_FADING_FLOW);
        struct arc *arc = &graph->flows.arcs[passage->arc];
        arc->slope -= rate * source->flow / arc->flow;
        arc->curvature += rate * source->flow / (arc->flow * arc->flow);
        source->slope += rate;
      }
}

void
timer_graph_weigh (struct timer_graph *graph, const struct timer_model *model,
                   struct cost_balance *balance)
{
  if (!graph->precise)
    weigh_arrivals (graph, model, balance);
  ARRAY_FOR_EACH (reading, graph->readings)
    {
      struct cost cost = model->costs[reading->cost];
      cost.cycles *= reading->n_instructions;
      if (reading->is_first)
        cost = with_penalty (cost, graph->blocks[reading->block].surprise,
                             model->recovery);
      weigh_samples (&graph->flows.arcs[reading->block], reading->samples,
                     cost, reading->cost, balance);
    }
  weigh_guesses (graph, model);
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
