/* Binding the flows of loops to their constant trips.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/timer/trips.h"

#include "common/util/base.h"

#include <math.h>

/* With more trips in a nest, the flow into it would be lost in rounding.  */
#define MAX_REPEATS 1e9

/* A loop seems cut short if its trips exceed its samples so much.  */
#define CUT_SHORT_FACTOR 16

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

/* Forget the TRIPS of the outer loops that make BLOCK run too often.  */
static void
limit_repeats (const struct dominance *dominance, uint32_t *trips,
               uint32_t block)
{
  double repeats = 1;
  for (uint32_t header = dominance->blocks[block].loop; header != NO_BLOCK;
       header = dominance->blocks[header].outer)
    if ((repeats *= fmax (trips[header], 1)) > MAX_REPEATS)
      trips[header] = 0;
}

/* Whether an exception or a longjmp may start in BLOCK, or right after it.  */
static bool
may_throw (const struct machine_function *code,
           const struct dominance *dominance, uint32_t block)
{
  ARRAY_FOR_EACH (next, dominance->blocks[block].successors)
    if (is_dead_end (code, *next))
      return true;
  const struct machine_block *extent = &code->blocks[block];
  for (uint32_t i = extent->first; i <= block_last (extent); i++)
    if (instruction_is_call (&code->instructions[i]))
      return true;
  return false;
}

/* Whether the loop that BACK repeats may be left early, and has far too few
   samples for its trips.  */
static bool
seems_cut_short (const struct timer_graph *graph,
                 const struct dominance *dominance,
                 const struct machine_edge *back)
{
  double before = 0;
  ARRAY_FOR_EACH (pred, dominance->blocks[back->dest].predecessors)
    if (*pred != back->src)
      before += graph->blocks[*pred].density;
  double within = fmax (graph->blocks[back->dest].density,
                        graph->blocks[back->src].density);
  if (before * back->trips <= CUT_SHORT_FACTOR * (within + 1))
    return false;
  for (uint32_t block = 0; block < arrlenu (dominance->blocks); block++)
    if (is_in_loop (dominance, block, back->dest)
        && may_throw (graph->code, dominance, block))
      return true;
  return false;
}

/* Return for each block the trips that bind the loop which it heads, or 0.
   The caller frees the result.  */
static uint32_t *
binding_trips (const struct timer_graph *graph,
               const struct dominance *dominance)
{
  const struct machine_function *code = graph->code;
  uint32_t *trips = XCNEWVEC (uint32_t, arrlenu (code->blocks));
  ARRAY_FOR_EACH (edge, code->edges)
    if (edge->trips && !seems_cut_short (graph, dominance, edge))
      trips[edge->dest] = edge->trips;
  ARRAY_FOR_EACH (edge, code->edges)
    if (edge->trips)
      limit_repeats (dominance, trips, edge->dest);
  return trips;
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

void
bind_counted_loops (struct timer_graph *graph)
{
  const struct machine_function *code = graph->code;
  if (!has_counted_loop (code))
    return;
  SCOPED (dominance) dominance;
  machine_dominance_init (&dominance, code);
  AUTO_FREE uint32_t *trips = binding_trips (graph, &dominance);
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
