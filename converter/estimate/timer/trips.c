/* Which constant trips of loops an estimate can rely on.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/timer/trips.h"

#include "common/util/base.h"
#include "converter/estimate/timer/model.h"

#include <math.h>

/* With more trips in a nest, the flow into it would be lost in rounding.  */
#define MAX_REPEATS 1e9

/* A loop seems cut short if its trips exceed its samples so much.  */
#define CUT_SHORT_FACTOR 16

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
   SAMPLES for its trips.  */
static bool
seems_cut_short (const struct machine_function *code,
                 const struct dominance *dominance, const double *samples,
                 const struct machine_edge *back)
{
  double before = 0;
  ARRAY_FOR_EACH (pred, dominance->blocks[back->dest].predecessors)
    if (*pred != back->src)
      before += sample_density (&code->blocks[*pred], samples);
  double within = fmax (sample_density (&code->blocks[back->dest], samples),
                        sample_density (&code->blocks[back->src], samples));
  if (before * back->trips <= CUT_SHORT_FACTOR * (within + 1))
    return false;
  for (uint32_t block = 0; block < arrlenu (dominance->blocks); block++)
    if (is_in_loop (dominance, block, back->dest)
        && may_throw (code, dominance, block))
      return true;
  return false;
}

uint32_t *
binding_trips (const struct machine_function *code,
               const struct dominance *dominance, const double *samples)
{
  uint32_t *trips = XCNEWVEC (uint32_t, arrlenu (code->blocks));
  ARRAY_FOR_EACH (edge, code->edges)
    if (edge->trips && !seems_cut_short (code, dominance, samples, edge))
      trips[edge->dest] = edge->trips;
  ARRAY_FOR_EACH (edge, code->edges)
    if (edge->trips)
      limit_repeats (dominance, trips, edge->dest);
  return trips;
}
