/* Make the counts of loops agree with the trips that the compiler knows.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/steps.h"

#include "common/util/base.h"
#include "common/util/params.h"

#include <math.h>
#include <sys/param.h>

/* Trips that are off by less than this share are left alone.  */
#define TOLERANCE 0.02

static const struct trust old_count_trust = { 1, 1 };
static const struct trust known_count_trust = { 1000, 1000 };

struct binder
{
  struct body_counts *counts;
  double per_sample;
  struct dominance dominance;
  /* For each block: what the loop that it heads is to be scaled by, or 0.  */
  double *factors;
  struct measurements wanted;
};

static uint32_t
depth_of (const struct dominance *dominance, uint32_t header)
{
  uint32_t depth = 0;
  for (; header != NO_BLOCK; header = dominance->blocks[header].outer)
    depth++;
  return depth;
}

static bool
is_entry (const struct binder *binder, const struct body_edge *edge,
          const struct body_loop *loop)
{
  return edge->dest == loop->header
         && !dominates (&binder->dominance, loop->header, edge->src);
}

static bool
tests_first (const struct dominance *dominance, uint32_t header)
{
  bool leaves = false, repeats = false;
  ARRAY_FOR_EACH (next, dominance->blocks[header].successors)
    {
      leaves |= !is_in_loop (dominance, *next, header);
      repeats |= *next == header;
    }
  return leaves && !repeats;
}

/* Ask for ENTRIES runs of LOOP with all its trips, in place of OLD_ENTRIES. */
static void
ask_for_runs (struct binder *binder, const struct body_loop *loop,
              double old_entries, double entries)
{
  const struct body_counts *counts = binder->counts;
  const struct body *body = counts->body;
  double runs = entries * loop->trips;
  double old_runs = counts->blocks[loop->header];
  /* If the test comes first, the body runs once less.  If that leaves next to
     nothing, the ratio is noise, and would blow up an inner loop.  */
  binder->factors[loop->header]
      = tests_first (&binder->dominance, loop->header)
                && old_runs >= 2 * old_entries
            ? (runs - entries) / (old_runs - old_entries)
            : runs / old_runs;
  ask_for_count (&binder->wanted, (struct member){ false, loop->header, 1 },
                 runs, known_count_trust);
  for (uint32_t i = 0; i < body->n_edges; i++)
    if (is_entry (binder, &body->edges[i], loop))
      ask_for_count (&binder->wanted, (struct member){ true, i, 1 },
                     entries * counts->edges[i] / old_entries,
                     known_count_trust);
}

/* Entries that were seen often enough tell how often LOOP ran, whatever the
   optimizer had made of it.  Otherwise its body tells more.  */
static void
bind_loop (struct binder *binder, const struct body_loop *loop)
{
  const struct body_counts *counts = binder->counts;
  double runs = counts->blocks[loop->header], entries = 0;
  for (size_t i = 0; i < counts->body->n_edges; i++)
    if (is_entry (binder, &counts->body->edges[i], loop))
      entries += counts->edges[i];
  if (entries <= 0)
    return;

  double excess = runs / entries / loop->trips - 1;
  bool entries_are_sure
      = entries >= params.sure_entry_samples * binder->per_sample;
  if (excess > TOLERANCE)
    ask_for_runs (binder, loop, entries,
                  entries_are_sure ? entries : runs / loop->trips);
  else if (excess < -TOLERANCE && loop->is_exact
           && (entries_are_sure || loop->trips <= params.max_unseen_trips))
    ask_for_runs (binder, loop, entries, entries);
}

/* Return the count that edge number INDEX should have, with its loop.  */
static double
scaled_count (const struct binder *binder, uint32_t index)
{
  const struct dominance *dominance = &binder->dominance;
  const struct body_edge *edge = &binder->counts->body->edges[index];
  for (uint32_t header = dominance->blocks[edge->src].loop; header != NO_BLOCK;
       header = dominance->blocks[header].outer)
    if (binder->factors[header] > 0
        && is_in_loop (dominance, edge->dest, header))
      return binder->counts->edges[index] * binder->factors[header];
  return binder->counts->edges[index];
}

/* Bind the loops that lie at DEPTH, and so not within each other.  */
static void
bind_loops_at (struct binder *binder, uint32_t depth)
{
  const struct body *body = binder->counts->body;
  memset (binder->factors, 0, body->n_blocks * sizeof *binder->factors);
  for (size_t i = 0; i < body->n_loops; i++)
    if (depth_of (&binder->dominance, body->loops[i].header) == depth)
      bind_loop (binder, &body->loops[i]);
  if (!binder->wanted.items)
    return;
  for (uint32_t i = 0; i < body->n_edges; i++)
    ask_for_count (&binder->wanted, (struct member){ true, i, 1 },
                   scaled_count (binder, i), old_count_trust);
  infer_again (binder->counts, &binder->wanted, binder->per_sample);
  measurements_deinit (&binder->wanted);
}

void
bind_known_trips (struct body_counts *counts, double per_sample)
{
  const struct body *body = counts->body;
  if (body->n_loops == 0)
    return;
  AUTO_FREE double *factors = XNEWVEC (double, body->n_blocks);
  struct binder binder
      = { .counts = counts, .per_sample = per_sample, .factors = factors };
  body_dominance_init (&binder.dominance, body);
  uint32_t depth = 0;
  for (size_t i = 0; i < body->n_loops; i++)
    depth = MAX (depth, depth_of (&binder.dominance, body->loops[i].header));
  /* Inner loops may change the counts of outer ones, and those in turn the
     entries of inner ones.  */
  for (uint32_t level = depth; level > 0; level--)
    bind_loops_at (&binder, level);
  for (uint32_t level = 2; level <= depth; level++)
    bind_loops_at (&binder, level);
  dominance_deinit (&binder.dominance);
}
