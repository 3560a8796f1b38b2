/* A profile's counts by source line, for the forms that know no columns.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/profile/lines.h"

#include "common/util/base.h"

#include <limits.h>

/* Counts that differ by up to one part in this many may be the same.  */
#define NOISE_DIVISOR 8

enum evidence
profile_finest_evidence (const struct profile *profile)
{
  uint64_t branch = profile->totals[EVIDENCE_BRANCH].scale;
  uint64_t timer = profile->totals[EVIDENCE_TIMER].scale;
  return timer && (!branch || timer < branch) ? EVIDENCE_TIMER
                                              : EVIDENCE_BRANCH;
}

uint64_t
profile_plain_count (const struct profile *profile,
                     const struct counts *counts)
{
  int finest = profile_finest_evidence (profile);
  uint64_t sum = counts->of[finest];
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    if (kind != finest && profile->totals[kind].scale)
      {
        unsigned __int128 count = counts->of[kind];
        count = count * profile->totals[kind].scale
                / profile->totals[finest].scale;
        sum = saturating_add (sum, count > UINT64_MAX ? UINT64_MAX : count);
      }
  return sum;
}

static int
compare_positions (const void *left, const void *right)
{
  const struct point *a = left, *b = right;
  return position_compare (&a->at, &b->at);
}

static int
compare_names (const void *left, const void *right)
{
  const struct line_target *a = left, *b = right;
  return strcmp (a->name, b->name);
}

int
line_target_compare_counts (const void *left, const void *right)
{
  const struct line_target *a = left, *b = right;
  return a->count != b->count ? COMPARE (b->count, a->count)
                              : compare_names (a, b);
}

/* Return the targets of the points from FIRST up to END, added up by name.  */
static struct line_target *
fold_targets (const struct profile *profile, const struct point *first,
              const struct point *end)
{
  AUTO_ARRAY struct line_target *called = NULL;
  for (const struct point *point = first; point < end; point++)
    ARRAY_FOR_EACH (target, point->targets)
      {
        struct line_target plain
            = { target->name, profile_plain_count (profile, &target->counts),
                target->counts.margin > 0 };
        if (plain.count)
          arrput (called, plain);
      }
  ARRAY_SORT (called, compare_names);

  struct line_target *sums = NULL;
  ARRAY_FOR_EACH (target, called)
    if (sums && compare_names (&arrlast (sums), target) == 0)
      {
        arrlast (sums).count
            = saturating_add (arrlast (sums).count, target->count);
        arrlast (sums).is_guessed |= target->is_guessed;
      }
    else
      arrput (sums, *target);
  return sums;
}

/* How well POINT tells how often its line ran.  The optimiser moves
   instructions to other blocks, and makes several jumps of one test, but it
   leaves statement markers where they were.  */
static int
reliability (const struct point *point)
{
  if (point->kind == POINT_STATEMENT)
    return 2;
  if (point->kind == POINT_EXTRA_STATEMENT || point->kind == POINT_EXTRA_TEST)
    return -1;
  return point->kind == POINT_TEST || point->targets;
}

/* Give LINE the largest count among the most reliable of the points from FIRST
   up to END.  */
static void
fold_counts (struct line *line, const struct profile *profile,
             const struct point *first, const struct point *end)
{
  int best = INT_MIN;
  for (const struct point *point = first; point < end; point++)
    {
      uint64_t count = profile_plain_count (profile, &point->counts);
      if (reliability (point) > best
          || (reliability (point) == best && count > line->count))
        {
          best = reliability (point);
          line->count = count;
          line->margin = profile_plain_count (
              profile,
              &(struct counts){ .of[EVIDENCE_TIMER] = point->counts.margin });
          line->basis = point->targets ? POINT_TEST : point->kind;
        }
    }
}

void
lines_init (struct lines *lines, const struct profile *profile,
            const struct point *points, bool by_discriminator)
{
  AUTO_ARRAY struct point *sorted = NULL;
  ARRAY_FOR_EACH (point, points)
    if (point->kind != POINT_PROBE)
      {
        arrput (sorted, *point);
        arrlast (sorted).at.column = 0;
        if (!by_discriminator)
          arrlast (sorted).at.discriminator = 0;
      }
  ARRAY_SORT (sorted, compare_positions);

  lines->items = NULL;
  for (size_t first = 0, end = 0; first < arrlenu (sorted); first = end)
    {
      while (end < arrlenu (sorted)
             && compare_positions (&sorted[first], &sorted[end]) == 0)
        end++;
      struct line line = { .at = sorted[first].at,
                           .targets = fold_targets (profile, sorted + first,
                                                    sorted + end) };
      fold_counts (&line, profile, sorted + first, sorted + end);
      arrput (lines->items, line);
    }
}

void
lines_init_with_calls (struct lines *lines, const struct profile *profile,
                       const struct instance *instance, bool by_discriminator)
{
  AUTO_ARRAY struct point *points = NULL;
  ARRAY_FOR_EACH (point, instance->points)
    arrput (points, *point);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    if (profile_plain_count (profile, &(*inlined)->entry))
      arrput (points, ((struct point){ .at = (*inlined)->call,
                                       .kind = POINT_TEST,
                                       .counts = (*inlined)->entry }));
  lines_init (lines, profile, points, by_discriminator);
}

void
lines_cap_moved_code (struct lines *lines)
{
  uint64_t limit = UINT64_MAX;
  size_t kept = 0;
  ARRAY_FOR_EACH (line, lines->items)
    {
      if (line->basis == POINT_STATEMENT)
        limit = line->count;
      else if (line->basis == POINT_CODE && line->count > limit)
        {
          if (line->count - limit > limit / NOISE_DIVISOR)
            continue;
          line->count = limit;
        }
      lines->items[kept++] = *line;
    }
  if (lines->items)
    arrdeln (lines->items, kept, arrlenu (lines->items) - kept);
}

void
lines_deinit (struct lines *lines)
{
  ARRAY_FOR_EACH (line, lines->items)
    arrfree (line->targets);
  arrfree (lines->items);
}

bool
point_is_on_line (const struct point *point, struct position at)
{
  return (point->kind != POINT_PROBE && point->at.line == at.line
          && point->at.discriminator == at.discriminator);
}

uint64_t
lines_total (const struct profile *profile, const struct instance *instance)
{
  SCOPED (lines) lines;
  lines_init (&lines, profile, instance->points, true);
  uint64_t total = 0;
  ARRAY_FOR_EACH (line, lines.items)
    total = saturating_add (total, line->count);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    total = saturating_add (total, lines_total (profile, *inlined));
  return total;
}
