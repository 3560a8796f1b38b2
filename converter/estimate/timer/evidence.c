/* What the samples and the layout of a function say about its flows.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/timer/evidence.h"

#include "common/util/base.h"
#include "common/util/params.h"

/* Weigh SAMPLES against what ARC should have got at COST, which is of CLASS.
   A few samples count in full.  With many, the chance in their number matters
   less than the variance of the cost, and each counts for less.  */
static void
weigh_samples (struct timer_arc *arc, double samples, struct cost cost,
               enum cost_class class, struct cost_balance *balance)
{
  double predicted = cost.cycles * arc->flow;
  double variance
      = params.outlier_tolerance * (1 + cost.dispersion * arc->flow);
  double weight = params.outlier_tolerance * (variance + predicted)
                  / (variance * (variance + samples));
  double reciprocal = weight / arc->flow;
  arc->slope += (predicted - samples) * reciprocal;
  arc->curvature += (predicted + samples) * reciprocal / (2 * arc->flow);
  balance->seen[class] += weight * samples;
  balance->predicted[class] += weight * predicted;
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
cost_of_transfer (const struct timer_graph *graph,
                  const struct timer_transfer *transfer,
                  const struct timer_model *model)
{
  struct cost cost = model->costs[transfer->cost];
  if (transfer->cost == COST_CALL)
    return cost_of_entry (graph, model);
  if (transfer->cost == COST_INDIRECT_JUMP || !transfer->is_choice)
    return cost;
  cost = add_cost (cost, graph->blocks[transfer->dest].signature,
                   model->evident_misprediction);
  /* The rarer side of a conditional jump is the one that is mispredicted.  */
  double share = share_of (graph, transfer, transfer->source_arc);
  return add_cost (cost, 1 - share, model->misprediction);
}

/* Return the share of FLOW that stalled, if it got SAMPLES where EXPECTED
   cycles were predicted, and USUAL ones without a misprediction.  */
static double
measured_stalls (double flow, double samples, double expected, double usual)
{
  double cycles = (expected + params.stall_dispersion * samples)
                  / (1 + params.stall_dispersion * flow);
  return clamp (
      (cycles - params.stall_threshold * usual) / params.stall_cycles, 0, 1);
}

/* Weigh the part of the samples at the start of a block that is due to
   TRANSFER, and tell the block how often that stalled.  */
static void
weigh_arrival (struct timer_graph *graph,
               const struct timer_transfer *transfer,
               const struct timer_model *model, struct cost_balance *balance)
{
  struct graph_block *dest = &graph->blocks[transfer->dest];
  struct timer_arc *arc = &graph->flows.arcs[transfer->arc];
  struct cost cost = cost_of_transfer (graph, transfer, model);
  double samples = dest->arrival_samples * arc->flow * cost.cycles
                   / dest->predicted_arrival_samples;
  weigh_samples (arc, samples, cost, transfer->cost, balance);

  double stalls = transfer->cost == COST_CALL
                      ? graph->stalled_share
                      : measured_stalls (arc->flow, samples, cost.cycles,
                                         model->costs[transfer->cost].cycles);
  dest->stalled_flow += stalls * arc->flow;
}

static bool
is_hidden (const struct timer_transfer *transfer,
           const struct timer_model *model)
{
  return transfer->is_fused && model->hides_edges;
}

/* Tell the block how often the hidden TRANSFER to it stalled.  */
static void
note_hidden_stalls (struct timer_graph *graph,
                    const struct timer_transfer *transfer,
                    const struct timer_model *model)
{
  struct graph_block *dest = &graph->blocks[transfer->dest];
  double rarity = 1 - share_of (graph, transfer, transfer->source_arc);
  double stalls = measured_stalls (
      flow_of (graph, transfer->dest), dest->second_samples,
      CYCLES_PER_INSTRUCTION + rarity * model->misprediction.cycles,
      CYCLES_PER_INSTRUCTION);
  dest->stalled_flow += stalls * flow_of (graph, transfer->arc);
}

/* Divide the samples at the start of each block among the ways there.  */
static void
weigh_arrivals (struct timer_graph *graph, const struct timer_model *model,
                struct cost_balance *balance)
{
  ARRAY_FOR_EACH (block, graph->blocks)
    block->predicted_arrival_samples = block->stalled_flow = 0;
  ARRAY_FOR_EACH (transfer, graph->transfers)
    if (transfer->dest != NO_BLOCK && !is_hidden (transfer, model))
      graph->blocks[transfer->dest].predicted_arrival_samples
          += flow_of (graph, transfer->arc)
             * cost_of_transfer (graph, transfer, model).cycles;

  ARRAY_FOR_EACH (transfer, graph->transfers)
    if (is_hidden (transfer, model))
      note_hidden_stalls (graph, transfer, model);
    else if (transfer->dest != NO_BLOCK)
      weigh_arrival (graph, transfer, model, balance);
}

static struct cost
cost_of_observation (const struct timer_graph *graph,
                     const struct observation *observation,
                     const struct timer_model *model)
{
  struct cost cost = model->costs[observation->cost];
  cost.cycles *= observation->n_instructions;
  if (!observation->is_first)
    return cost;
  double stalls = graph->blocks[observation->block].stalled_flow
                  / flow_of (graph, observation->block);
  return add_cost (cost, clamp (stalls, 0, 1), model->recovery);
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

static void
weigh_guesses (struct timer_graph *graph, const struct timer_model *model)
{
  const struct timer_transfer *previous = NULL;
  ARRAY_FOR_EACH (transfer, graph->transfers)
    if (transfer->is_choice)
      {
        weigh_guess (graph, transfer, model->guesses[transfer->guess]);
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
  if (!graph->precise)
    weigh_arrivals (graph, model, balance);
  ARRAY_FOR_EACH (observation, graph->observations)
    weigh_samples (&graph->flows.arcs[observation->block],
                   observation->samples,
                   cost_of_observation (graph, observation, model),
                   observation->cost, balance);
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
      factors[i]
          = (balance->seen[i] + params.cost_table_samples)
            / (balance->predicted[i] / so_far + params.cost_table_samples);
      level += (balance->seen[i] + params.cost_table_samples) / factors[i];
      weight += balance->seen[i] + params.cost_table_samples;
    }
  for (int i = 0; i < N_COST_CLASSES; i++)
    {
      double factor = factors[i] * level / weight;
      model->costs[i].cycles = initial->costs[i].cycles * factor;
      model->costs[i].dispersion = initial->costs[i].dispersion * factor;
    }
}
