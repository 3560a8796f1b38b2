/* What the samples and the layout of a function say about its flows.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/timer/evidence.h"

#include "common/util/base.h"

/* The lower this is, the sooner a reading far above its prediction is put down
   to a stall.  */
#define OUTLIER_TOLERANCE 6

/* The table of costs is worth this many samples of each class.  */
#define TABLE_SAMPLES 100

/* A stall is this many cycles above this multiple of an arrival's usual cost.
   The higher the dispersion, the fewer samples it takes to show one.  */
#define STALL_CYCLES 5
#define STALL_THRESHOLD 2
#define STALL_DISPERSION 8

/* Guesses about a branch count half at this flow.  */
#define GUESS_FADING_FLOW 1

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

/* Return the share that PASSAGE has of the flow of the arc WHOLE.  */
static double
share_of (const struct timer_graph *graph, const struct passage *passage,
          uint32_t whole)
{
  return clamp (flow_of (graph, passage->arc) / flow_of (graph, whole), 0, 1);
}

/* Return COST plus a SHARE of EXTRA.  */
static struct cost
add_cost (struct cost cost, double share, struct cost extra)
{
  return (struct cost){ cost.cycles + share * extra.cycles,
                        cost.dispersion + share * extra.dispersion };
}

static struct cost
cost_of_entry (const struct timer_graph *graph,
               const struct timer_model *model)
{
  struct cost call = add_cost (model->costs[COST_CALL], graph->stalled_share,
                               model->call_recovery);
  struct cost cost
      = add_cost ((struct cost){ 0 }, 1 - graph->jumped_share, call);
  cost = add_cost (cost, graph->jumped_share, model->costs[COST_JUMP]);
  return add_cost (cost, graph->indirect_share, model->indirection);
}

static struct cost
cost_of_passage (const struct timer_graph *graph,
                 const struct passage *passage,
                 const struct timer_model *model)
{
  struct cost cost = model->costs[passage->cost];
  if (passage->cost == COST_CALL)
    return cost_of_entry (graph, model);
  if (passage->cost == COST_INDIRECT_JUMP || !passage->is_choice)
    return cost;
  cost = add_cost (cost, graph->blocks[passage->dest].signature,
                   model->evident_misprediction);
  /* The rarer side of a conditional jump is the one that is mispredicted.  */
  double share = share_of (graph, passage, passage->source_arc);
  return add_cost (cost, 1 - share, model->misprediction);
}

/* Return the share of FLOW that stalled, if it got SAMPLES where EXPECTED
   cycles were predicted, and USUAL ones without a misprediction.  */
static double
measured_stalls (double flow, double samples, double expected, double usual)
{
  double cycles = (expected + STALL_DISPERSION * samples)
                  / (1 + STALL_DISPERSION * flow);
  return clamp ((cycles - STALL_THRESHOLD * usual) / STALL_CYCLES, 0, 1);
}

/* Weigh the part of the samples at the start of a block that is due to
   PASSAGE, and tell the block how often that stalled.  */
static void
weigh_arrival (struct timer_graph *graph, const struct passage *passage,
               const struct timer_model *model, struct cost_balance *balance)
{
  struct graph_block *dest = &graph->blocks[passage->dest];
  struct arc *arc = &graph->flows.arcs[passage->arc];
  struct cost cost = cost_of_passage (graph, passage, model);
  double samples = dest->arrival_samples * arc->flow * cost.cycles
                   / dest->predicted_arrival_samples;
  weigh_samples (arc, samples, cost, passage->cost, balance);

  double stalls = passage->cost == COST_CALL
                      ? graph->stalled_share
                      : measured_stalls (arc->flow, samples, cost.cycles,
                                         model->costs[passage->cost].cycles);
  dest->stalled_flow += stalls * arc->flow;
}

static bool
is_hidden (const struct passage *passage, const struct timer_model *model)
{
  return passage->is_fused && model->hides_edges;
}

/* Tell the block how often the hidden PASSAGE to it stalled.  */
static void
note_hidden_stalls (struct timer_graph *graph, const struct passage *passage,
                    const struct timer_model *model)
{
  struct graph_block *dest = &graph->blocks[passage->dest];
  double rarity = 1 - share_of (graph, passage, passage->source_arc);
  double stalls = measured_stalls (
      flow_of (graph, passage->dest), dest->second_samples,
      CYCLES_PER_INSTRUCTION + rarity * model->misprediction.cycles,
      CYCLES_PER_INSTRUCTION);
  dest->stalled_flow += stalls * flow_of (graph, passage->arc);
}

/* Divide the samples at the start of each block among the ways there.  */
static void
weigh_arrivals (struct timer_graph *graph, const struct timer_model *model,
                struct cost_balance *balance)
{
  ARRAY_FOR_EACH (block, graph->blocks)
    block->predicted_arrival_samples = block->stalled_flow = 0;
  ARRAY_FOR_EACH (passage, graph->passages)
    if (passage->dest != NO_BLOCK && !is_hidden (passage, model))
      graph->blocks[passage->dest].predicted_arrival_samples
          += flow_of (graph, passage->arc)
             * cost_of_passage (graph, passage, model).cycles;

  ARRAY_FOR_EACH (passage, graph->passages)
    if (is_hidden (passage, model))
      note_hidden_stalls (graph, passage, model);
    else if (passage->dest != NO_BLOCK)
      weigh_arrival (graph, passage, model, balance);
}

static struct cost
cost_of_reading (const struct timer_graph *graph,
                 const struct reading *reading,
                 const struct timer_model *model)
{
  struct cost cost = model->costs[reading->cost];
  cost.cycles *= reading->n_instructions;
  if (!reading->is_first)
    return cost;
  double stalls = graph->blocks[reading->block].stalled_flow
                  / flow_of (graph, reading->block);
  return add_cost (cost, clamp (stalls, 0, 1), model->recovery);
}

/* Pretend that PASSAGE was seen to be chosen so many TIMES: a Dirichlet prior
   on the probabilities of its branch.  It fades where there is little flow, or
   else a large cold region would be slow to follow its entry.  */
static void
weigh_guess (struct timer_graph *graph, const struct passage *passage,
             double times)
{
  struct arc *source = &graph->flows.arcs[passage->source_arc];
  struct arc *arc = &graph->flows.arcs[passage->arc];
  double rate = times / (source->flow + GUESS_FADING_FLOW);
  arc->slope -= rate * source->flow / arc->flow;
  arc->curvature += rate * source->flow / (arc->flow * arc->flow);
  source->slope += rate;
}

/* If SIDE of a branch looks mispredicted, guess that the processor had reason
   to expect the OTHER.  */
static void
weigh_signature (struct timer_graph *graph, const struct passage *side,
                 const struct passage *other, const struct timer_model *model)
{
  if (side->dest == NO_BLOCK || side->cost == COST_INDIRECT_JUMP)
    return;
  double signature = graph->blocks[side->dest].signature;
  if (signature > 0)
    weigh_guess (graph, other,
                 model->predicted_guess * signature
                     * share_of (graph, side, side->dest));
}

static void
weigh_guesses (struct timer_graph *graph, const struct timer_model *model)
{
  const struct passage *previous = NULL;
  ARRAY_FOR_EACH (passage, graph->passages)
    if (passage->is_choice)
      {
        weigh_guess (graph, passage, model->guesses[passage->guess]);
        if (previous && previous->source_arc == passage->source_arc)
          {
            weigh_signature (graph, previous, passage, model);
            weigh_signature (graph, passage, previous, model);
          }
        previous = passage;
      }
}

void
weigh_timer_evidence (struct timer_graph *graph,
                      const struct timer_model *model,
                      struct cost_balance *balance)
{
  if (!graph->precise)
    weigh_arrivals (graph, model, balance);
  ARRAY_FOR_EACH (reading, graph->readings)
    weigh_samples (&graph->flows.arcs[reading->block], reading->samples,
                   cost_of_reading (graph, reading, model), reading->cost,
                   balance);
  weigh_guesses (graph, model);
}

void
calibrate_costs (struct timer_model *model, const struct timer_model *initial,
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
