/* What the samples and the layout of a function say about its flows.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/timer/evidence.h"

#include "common/util/base.h"
#include "common/util/params.h"

#include <math.h>

/* Far from the samples the likelihood is straight, and steps would have no
   limit.  At 0.5 they are always safe, but slow.  */
#define CURVATURE_FLOOR 0.3

/* Weigh SAMPLES against what ARC should have got at COST, which is of CLASS,
   so many TIMES.  This is the score of a Poisson count whose rate has a beta
   prime distribution: bounded both ways, so that no one instruction outweighs
   the others.  */
static void
weigh_samples (struct timer_arc *arc, double samples, struct cost cost,
               double times, enum cost_class class,
               struct cost_balance *balance)
{
  double predicted = cost.cycles * arc->flow;
  double variance = 1 + cost.overlap * predicted + cost.stall * samples;
  double weight = times / variance;
  double reciprocal = weight / arc->flow;
  arc->slope += (predicted - samples) * reciprocal;
  double exact
      = predicted * (1 + (cost.overlap + cost.stall) * samples) / variance;
  arc->curvature += fmax (exact, CURVATURE_FLOOR * (predicted + samples))
                    * reciprocal / arc->flow;
  balance->seen[class] += weight * samples;
  balance->predicted[class] += weight * predicted;
}

/* Return what the samples of an instruction in BLOCK count for, which MAY_WAIT
 * for memory.  */
static double
weight_of (const struct timer_graph *graph, uint32_t block, bool may_wait)
{
  return graph->blocks[block].weight * (may_wait ? graph->load_weight : 1);
}

/* Return the share that TRANSFER has of the flow of the arc WHOLE.  */
static double
share_of (const struct timer_graph *graph,
          const struct timer_transfer *transfer, uint32_t whole)
{
  return clamp (flow_of (graph, transfer->arc) / flow_of (graph, whole), 0, 1);
}

/* Return COST plus a SHARE of EXTRA.  */
static struct cost
add_cost (struct cost cost, double share, struct cost extra)
{
  return (struct cost){ cost.cycles + share * extra.cycles,
                        cost.overlap + share * extra.overlap,
                        cost.stall + share * extra.stall };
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

/* Return how likely TRANSFER is to be mispredicted, if its branch ever is.
   That happens to the rarer side.  */
static double
rarity_of (const struct timer_graph *graph,
           const struct timer_transfer *transfer)
{
  if (transfer->cost == COST_CALL)
    return graph->stalled_share;
  return transfer->is_choice && transfer->cost != COST_INDIRECT_JUMP
             ? 1 - share_of (graph, transfer, transfer->source_arc)
             : 0;
}

static struct cost
cost_of_transfer (const struct timer_graph *graph,
                  const struct timer_transfer *transfer,
                  const struct timer_model *model)
{
  return transfer->cost == COST_CALL
             ? cost_of_entry (graph, model)
             : add_cost (model->costs[transfer->cost],
                         rarity_of (graph, transfer), model->misprediction);
}

/* Weigh the part of the samples at the start of a block that is due to
   TRANSFER.  */
static void
weigh_arrival (struct timer_graph *graph,
               const struct timer_transfer *transfer,
               const struct timer_model *model, struct cost_balance *balance)
{
  const struct graph_block *dest = &graph->blocks[transfer->dest];
  struct timer_arc *arc = &graph->flows.arcs[transfer->arc];
  struct cost cost = cost_of_transfer (graph, transfer, model);
  double samples = dest->arrival_samples * arc->flow * cost.cycles
                   / dest->predicted_arrival_samples;
  weigh_samples (
      arc, samples, cost,
      weight_of (graph, transfer->dest, transfer->cost == COST_LOAD),
      transfer->cost, balance);
}

/* Divide the samples at the start of each block among the ways there.  */
static void
weigh_arrivals (struct timer_graph *graph, const struct timer_model *model,
                struct cost_balance *balance)
{
  ARRAY_FOR_EACH (block, graph->blocks)
    block->predicted_arrival_samples = block->stalled_flow = 0;
  ARRAY_FOR_EACH (transfer, graph->transfers)
    if (transfer->dest != NO_BLOCK)
      {
        struct graph_block *dest = &graph->blocks[transfer->dest];
        double flow = flow_of (graph, transfer->arc);
        dest->stalled_flow += flow * rarity_of (graph, transfer);
        if (!transfer->is_hidden)
          dest->predicted_arrival_samples
              += flow * cost_of_transfer (graph, transfer, model).cycles;
      }
  ARRAY_FOR_EACH (transfer, graph->transfers)
    if (transfer->dest != NO_BLOCK && !transfer->is_hidden)
      weigh_arrival (graph, transfer, model, balance);
}

static struct cost
cost_of_observation (const struct timer_graph *graph,
                     const struct observation *observation,
                     const struct timer_model *model)
{
  struct cost cost = model->costs[observation->cost];
  if (!observation->is_first)
    return cost;
  double stalls = graph->blocks[observation->block].stalled_flow
                  / flow_of (graph, observation->block);
  return add_cost (add_cost (cost, 1, model->fetch), clamp (stalls, 0, 1),
                   model->recovery);
}

/* Pretend that TRANSFER was seen to be chosen so many TIMES: a Dirichlet prior
   on the probabilities of its branch.  It fades where there is little flow, or
   else a large cold region would be slow to follow its entry.  */
static void
weigh_guess (struct timer_graph *graph, const struct timer_transfer *transfer,
             double times)
{
  struct timer_arc *source = &graph->flows.arcs[transfer->source_arc];
  struct timer_arc *arc = &graph->flows.arcs[transfer->arc];
  double rate = times / (source->flow + params.guess_fading_flow);
  arc->slope -= rate * source->flow / arc->flow;
  arc->curvature += rate * source->flow / (arc->flow * arc->flow);
  source->slope += rate;
}

/* If SIDE of a branch looks mispredicted, guess that the processor had reason
   to expect the OTHER.  */
static void
weigh_signature (struct timer_graph *graph, const struct timer_transfer *side,
                 const struct timer_transfer *other,
                 const struct timer_model *model)
{
  if (side->dest == NO_BLOCK || side->cost == COST_INDIRECT_JUMP)
    return;
  double signature = graph->blocks[side->dest].signature;
  if (signature > 0)
    weigh_guess (graph, other,
                 model->predicted_guess * signature
                     * share_of (graph, side, side->dest));
}

/* The samples of a misprediction are no reason to think a side common.  */
static double
believed_raw_share (const struct timer_graph *graph,
                    const struct timer_transfer *side)
{
  return side->dest == NO_BLOCK
             ? 0
             : side->raw_share * (1 - graph->blocks[side->dest].signature);
}

static void
weigh_guesses (struct timer_graph *graph, const struct timer_model *model)
{
  const struct timer_transfer *previous = NULL;
  ARRAY_FOR_EACH (transfer, graph->transfers)
    if (transfer->is_choice)
      {
        weigh_guess (graph, transfer,
                     model->guesses[transfer->guess]
                         + model->raw_guess
                               * believed_raw_share (graph, transfer));
        if (previous && previous->source_arc == transfer->source_arc)
          {
            weigh_signature (graph, previous, transfer, model);
            weigh_signature (graph, transfer, previous, model);
          }
        previous = transfer;
      }
}

void
weigh_timer_evidence (struct timer_graph *graph,
                      const struct timer_model *model,
                      struct cost_balance *balance)
{
  if (!model->is_precise)
    weigh_arrivals (graph, model, balance);
  ARRAY_FOR_EACH (observation, graph->observations)
    weigh_samples (
        &graph->flows.arcs[observation->block], observation->samples,
        cost_of_observation (graph, observation, model),
        observation->n_instructions
            * weight_of (graph, observation->block, observation->may_wait),
        observation->cost, balance);
  weigh_guesses (graph, model);
}

/* Add what so many TIMES the samples at COST tell of ARC, in the long run: the
   Fisher information of the beta prime distribution.  */
static void
weigh_certainty (struct timer_arc *arc, struct cost cost, double times)
{
  double variance = cost.overlap + cost.stall + cost.overlap * cost.stall;
  arc->curvature += times / (variance * arc->flow * arc->flow);
}

void
weigh_timer_certainty (struct timer_graph *graph,
                       const struct timer_model *model)
{
  struct timer_arc *arcs = graph->flows.arcs;
  ARRAY_FOR_EACH (observation, graph->observations)
    weigh_certainty (
        &arcs[observation->block],
        cost_of_observation (graph, observation, model),
        observation->n_instructions
            * weight_of (graph, observation->block, observation->may_wait));
  ARRAY_FOR_EACH (transfer, graph->transfers)
    {
      struct timer_arc *arc = &arcs[transfer->arc];
      if (transfer->is_choice)
        arc->curvature
            += model->guesses[transfer->guess] / (arc->flow * arc->flow);
      if (!model->is_precise && transfer->dest != NO_BLOCK
          && !transfer->is_hidden)
        weigh_certainty (arc, cost_of_transfer (graph, transfer, model),
                         share_of (graph, transfer, transfer->dest));
    }
}

void
calibrate_costs (struct timer_model *model, const struct timer_model *initial,
                 const struct cost_balance *balance)
{
  double factors[N_COST_CLASSES], level = 0, weight = 0;
  for (int i = 0; i < N_COST_CLASSES; i++)
    {
      double so_far = model->costs[i].cycles / initial->costs[i].cycles;
      factors[i]
          = (balance->seen[i] + params.cost_table_samples)
            / (balance->predicted[i] / so_far + params.cost_table_samples);
      level += (balance->seen[i] + params.cost_table_samples) / factors[i];
      weight += balance->seen[i] + params.cost_table_samples;
    }
  for (int i = 0; i < N_COST_CLASSES; i++)
    model->costs[i].cycles
        = initial->costs[i].cycles * factors[i] * level / weight;
}
