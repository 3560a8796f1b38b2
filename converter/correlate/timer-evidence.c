/* What the samples and the layout of a function say about its flows.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/correlate/timer-evidence.h"

#include "common/base.h"

/* The lower this is, the sooner a reading far above its prediction is put down
   to a stall.  */
#define OUTLIER_TOLERANCE 6

/* The table of costs is worth this many samples of each class.  */
#define TABLE_SAMPLES 100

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
  struct cost cost = add_cost ((struct cost){ 0 }, 1 - graph->jumped_share,
                               model->costs[COST_CALL]);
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
  if (passage->cost == COST_INDIRECT_JUMP)
    return cost;
  /* The rarer side of a conditional jump is the one that is mispredicted.  */
  return add_cost (cost, surprise_of (graph, passage), model->misprediction);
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
weigh_timer_evidence (struct timer_graph *graph,
                      const struct timer_model *model,
                      struct cost_balance *balance)
{
  if (!graph->precise)
    weigh_arrivals (graph, model, balance);
  ARRAY_FOR_EACH (reading, graph->readings)
    {
      struct cost cost = model->costs[reading->cost];
      cost.cycles *= reading->n_instructions;
      if (reading->is_first)
        cost = add_cost (cost, graph->blocks[reading->block].surprise,
                         model->recovery);
      weigh_samples (&graph->flows.arcs[reading->block], reading->samples,
                     cost, reading->cost, balance);
    }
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
