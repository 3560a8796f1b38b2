/* Sequence alignment, with a cost for each change in the distance by which
   lines have moved.  Segments that only one side has cost nothing, since the
   optimiser removes some from each.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/stale/align-steps.h"

#include "common/util/base.h"
#include "common/util/params.h"

#include <sys/param.h>

/* Each present segment is compared with the recorded ones at about the same
   part of the function: with as many as MAX_COMPARISONS allows in all, and at
   least with MIN_REACH to either side.  */
#define MAX_COMPARISONS (1 << 20)
#define MIN_REACH 32

/* The best chain that ends in a certain link.  Step 0 is the empty chain.  */
struct chain_step
{
  struct link link;
  uint32_t previous;
  int32_t shift; /* From the present line to the recorded one.  */
  int64_t score;
};

struct chain_search
{
  struct segment *recorded, *present;
  struct chain_step *steps;
  /* The best step so far that uses only the recorded segments below each
     index, and the best for each shift modulo N_SHIFTS.  */
  uint32_t *best_below, *best_by_shift;
  size_t n_shifts;
};

static void
keep_better (const struct chain_search *search, uint32_t *best, uint32_t step)
{
  if (search->steps[step].score > search->steps[*best].score)
    *best = step;
}

static uint32_t *
best_with_shift (const struct chain_search *search, int32_t shift)
{
  return &search->best_by_shift[(uint32_t)shift % search->n_shifts];
}

/* Return what is left of the score of step FROM on going on with SHIFT.  */
static int64_t
score_after (const struct chain_search *search, uint32_t from, int32_t shift)
{
  const struct chain_step *step = &search->steps[from];
  uint64_t lines = llabs ((int64_t)shift - step->shift);
  if (lines == 0)
    return step->score;
  return step->score - params.line_shift_penalty
         - (63 - __builtin_clzll (lines));
}

static void
try_link (struct chain_search *search, struct link link)
{
  const struct segment *recorded = &search->recorded[link.recorded];
  const struct segment *present = &search->present[link.present];
  int similarity
      = recorded->is_linked ? 0 : segment_similarity (recorded, present);
  if (similarity <= 0)
    return;

  int32_t shift = (int32_t)((int64_t)recorded->line - present->line);
  uint32_t from = search->best_below[link.recorded];
  uint32_t parallel = *best_with_shift (search, shift);
  if ((parallel == 0 || search->steps[parallel].link.recorded < link.recorded)
      && score_after (search, parallel, shift)
             >= score_after (search, from, shift))
    from = parallel;
  struct chain_step step
      = { link, from, shift, score_after (search, from, shift) + similarity };
  arrput (search->steps, step);
}

/* Try the segment PRESENT with the recorded ones from FIRST up to END.  */
static void
try_row (struct chain_search *search, uint32_t present, uint32_t first,
         uint32_t end)
{
  uint32_t *best_below = search->best_below;
  size_t n_earlier = arrlenu (search->steps);
  for (uint32_t i = first; i < end; i++)
    {
      keep_better (search, &best_below[i + 1], best_below[i]);
      try_link (search, (struct link){ i, present });
    }
  for (uint32_t i = n_earlier; i < arrlenu (search->steps); i++)
    {
      const struct chain_step *step = &search->steps[i];
      keep_better (search, &best_below[step->link.recorded + 1], i);
      keep_better (search, best_with_shift (search, step->shift), i);
    }
}

/* Add the best steps of SEARCH to CHAIN.  Return whether there were any.  */
static bool
take_best (struct chain *chain, const struct chain_search *search)
{
  const struct chain_step *steps = search->steps;
  uint32_t last = 0;
  for (uint32_t i = 1; i < arrlenu (steps); i++)
    keep_better (search, &last, i);
  chain->score += steps[last].score;
  for (uint32_t i = last; i != 0; i = steps[i].previous)
    {
      struct link link = steps[i].link;
      arrput (chain->links, link);
      search->recorded[link.recorded].is_linked = true;
      search->present[link.present].is_linked = true;
    }
  return last != 0;
}

/* Add to CHAIN the best run of links, in order, between segments that have
   none.  Return whether there was one.  */
static bool
extend (struct chain *chain, struct segment *recorded, struct segment *present)
{
  size_t n_recorded = arrlenu (recorded), n_present = arrlenu (present);
  size_t n_shifts = 8 * (n_recorded + n_present) + 64;
  AUTO_FREE uint32_t *best_below = XCNEWVEC (uint32_t, n_recorded + 1);
  AUTO_FREE uint32_t *best_by_shift = XCNEWVEC (uint32_t, n_shifts);
  struct chain_search search = { .recorded = recorded,
                                 .present = present,
                                 .best_below = best_below,
                                 .best_by_shift = best_by_shift,
                                 .n_shifts = n_shifts };
  arrput (search.steps, (struct chain_step){ 0 });
  for (size_t i = 0; i < n_present; i++)
    {
      size_t reach = MAX (MAX_COMPARISONS / 2 / n_present, MIN_REACH);
      size_t middle = i * n_recorded / n_present;
      if (!present[i].is_linked)
        try_row (&search, i, middle - MIN (middle, reach),
                 MIN (middle + reach, n_recorded));
    }
  bool found = take_best (chain, &search);
  arrfree (search.steps);
  return found;
}

void
chain_init (struct chain *chain, struct segment *recorded,
            struct segment *present)
{
  *chain = (struct chain){ 0 };
  for (int round = 0; round < params.max_chain_rounds; round++)
    if (!extend (chain, recorded, present))
      break;
}

void
chain_deinit (struct chain *chain)
{
  arrfree (chain->links);
}
