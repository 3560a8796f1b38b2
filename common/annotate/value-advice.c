/* What the value histograms of a profile say for sure about a statement.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/value-advice.h"

#include "common/annotate/match.h"
#include "common/profile/values.h"
#include "common/util/base.h"
#include "common/util/params.h"

#include <math.h>

/* How far the trips that were seen may exceed the runs of a loop's body.  With
   more, they count a test that ran once before the body too.  */
#define MAX_TRIPS_EXCESS 1.1

/* The executions with one class of value.  */
struct bucket
{
  uint64_t value;
  bool is_exact;
  double count;
};

static void
add_bucket (struct bucket **buckets, const struct value_count *item,
            double count)
{
  bool is_exact
      = (item->kind == VALUE_SIZE
             ? item->value <= MAX_EXACT_VALUE
             : item->kind != VALUE_INLINE_SIZE && item->value != VALUE_OTHER);
  ARRAY_FOR_EACH (bucket, *buckets)
    if (bucket->value == item->value && bucket->is_exact == is_exact)
      {
        bucket->count += count;
        return;
      }
  arrput (*buckets, ((struct bucket){ item->value, is_exact, count }));
}

/* Whether FRAME of MATCH is the very code that was recorded, and the first
   with its instance.  An edit can put another statement at a position, or
   change the values that reach one.  */
static bool
is_as_recorded (const struct match *match, uint32_t frame)
{
  const struct frame_match *matched = &match->frames[frame];
  return (match_is_usable (match) && matched->kind == MATCH_EXACT
          && matched->leader == frame && !matched->is_twin
          && !matched->is_edited && !match_is_stale (match, frame));
}

/* Whether SITE is the only division, and has both quotient and remainder.  GCC
   gives their instruction no position of its own.  */
static bool
is_sole_divmod (const struct value_site *site, const struct value_site *sites,
                size_t n)
{
  size_t n_statements = 0;
  for (size_t i = 0; i < n; i++)
    if (sites[i].kind == VALUE_DIVISOR)
      {
        if (sites[i].leader != site->leader)
          return false;
        n_statements++;
      }
  return n_statements > 1;
}

/* Return the leader of the N SITES that ITEM, of INSTANCE in MATCH, is about.
   Return -1 if there is none, or several as in a macro.  */
static ptrdiff_t
find_site (const struct match *match, const struct instance *instance,
           const struct value_count *item, const struct value_site *sites,
           size_t n)
{
  enum value_kind kind
      = item->kind == VALUE_INLINE_SIZE ? VALUE_SIZE : item->kind;
  ptrdiff_t found = -1, nearby = -1;
  for (size_t i = 0; i < n; i++)
    {
      const struct body_statement *statement
          = &match->body->statements[sites[i].statement];
      if (sites[i].kind != kind
          || match->frames[statement->frame].instance != instance)
        continue;
      nearby = sites[i].leader;
      if (statement->at.line != item->at.line
          || statement->at.column != item->at.column)
        continue;
      if (found >= 0 && found != nearby)
        return -1;
      found = nearby;
    }
  if (found < 0 && nearby >= 0 && is_sole_divmod (&sites[nearby], sites, n))
    return nearby;
  return found;
}

/* Add what FRAME of MATCH has for each of the N SITES to its BUCKETS.  */
static void
gather (struct bucket **buckets, const struct match *match, uint32_t frame,
        const struct value_site *sites, size_t n)
{
  const struct instance *instance = match->frames[frame].instance;
  ARRAY_FOR_EACH (item, instance->values)
    {
      if (item->kind == VALUE_BRANCH || item->kind == VALUE_MOVE
          || item->kind == VALUE_OUTCOME)
        continue;
      ptrdiff_t site = find_site (match, instance, item, sites, n);
      if (site >= 0)
        add_bucket (&buckets[site], item,
                    *match->portion
                        * catalog_executions (match->catalog, &item->counts));
    }
}

static double
share_if_sure (double count, double total)
{
  return count >= params.min_value_share * total ? fmin (count / total, 1) : 0;
}

static double
covered_count (const struct bucket *buckets, struct size_cover cover)
{
  double count = 0;
  ARRAY_FOR_EACH (bucket, buckets)
    if (bucket->is_exact && bucket->value >= cover.width
        && bucket->value <= (uint64_t)cover.width * cover.moves)
      count += bucket->count;
  return count;
}

/* Return the best moves that serve most of TOTAL, by the sizes in BUCKETS.  */
static struct size_cover
best_cover (const struct bucket *buckets, double total)
{
  struct size_cover best = { 0, 0 };
  double best_score = 0;
  for (unsigned width = sizeof (uint64_t); width > 0; width /= 2)
    for (unsigned moves = 2; moves <= (unsigned)params.max_copy_moves; moves++)
      {
        struct size_cover cover = { width, moves };
        double score = share_if_sure (covered_count (buckets, cover), total)
                       - moves * params.copy_move_share;
        if (score > best_score)
          {
            best = cover;
            best_score = score;
          }
      }
  return best;
}

/* Return the share of SITE's runs that loops of the trips in USUAL explain.
   That is low if the recorded loop was unrolled or vectorized.  */
static double
share_of_trips (const struct value_site *site, const struct bucket *usual,
                double seen)
{
  double trips = (double)usual->value * usual->count;
  return (share_if_sure (usual->count, seen)
                  && trips <= MAX_TRIPS_EXCESS * site->runs
              ? share_if_sure (trips, site->runs)
              : 0);
}

static struct value_advice
advise (const struct value_site *site, const struct bucket *buckets,
        double sample_count)
{
  struct bucket usual = { 0 };
  double seen = 0, powers = 0;
  ARRAY_FOR_EACH (bucket, buckets)
    {
      seen += bucket->count;
      if (bucket->is_exact && bucket->count > usual.count)
        usual = *bucket;
      if (__builtin_popcountll (bucket->value) == 1)
        powers += bucket->count;
    }

  /* Where the recorded code had a fast path, only the rest was seen.  */
  double total = fmax (seen, site->runs);
  struct value_advice advice = { .value = usual.value };
  if (site->kind == VALUE_SIZE
      && seen >= params.min_size_observations * sample_count)
    advice.cover = best_cover (buckets, total);
  if (seen < params.min_value_observations * sample_count)
    return advice;
  advice.value_share = site->kind == VALUE_TRIPS
                           ? share_of_trips (site, &usual, seen)
                           : share_if_sure (usual.count, total);
  if (site->kind == VALUE_DIVISOR)
    advice.power_of_two_share = share_if_sure (powers, total);
  return advice;
}

void
advise_on_values (const struct unit *unit,
                  const struct function_counts *function,
                  const struct value_site *sites, size_t n,
                  struct value_advice *advice)
{
  AUTO_FREE struct bucket **buckets = XCNEWVEC (struct bucket *, n);
  ARRAY_FOR_EACH (match, function->matches)
    for (uint32_t i = 0; i < match->body->n_frames; i++)
      if (is_as_recorded (match, i))
        gather (buckets, match, i, sites, n);
  for (size_t i = 0; i < n; i++)
    advice[i] = advise (&sites[i], buckets[sites[i].leader],
                        count_per_sample (unit));
  for (size_t i = 0; i < n; i++)
    arrfree (buckets[i]);
}

struct predictions
{
  double all, missed;
};

/* Add to *SUM what FUNCTION has of KIND for its statement INDEX.  A
   conditional move may have any column of the line.  */
static void
add_predictions (struct predictions *sum,
                 const struct function_counts *function, uint32_t index,
                 enum value_kind kind)
{
  const struct body_statement *statement = &function->body->statements[index];
  ARRAY_FOR_EACH (match, function->matches)
    if (is_as_recorded (match, statement->frame))
      ARRAY_FOR_EACH (item, match->frames[statement->frame].instance->values)
        if (item->kind == kind && item->at.line == statement->at.line
            && (kind == VALUE_MOVE || item->at.column == statement->at.column))
          {
            double count = catalog_executions (match->catalog, &item->counts);
            sum->all += count;
            sum->missed += item->value ? count : 0;
          }
}

double
misprediction_rate (const struct unit *unit,
                    const struct function_counts *function,
                    const uint32_t *statements, size_t n)
{
  struct predictions sum = { 0 };
  add_predictions (&sum, function, statements[0], VALUE_BRANCH);
  /* The recorded code may have had a conditional move in its place.  */
  for (size_t i = 0; i < n && sum.all == 0; i++)
    add_predictions (&sum, function, statements[i], VALUE_MOVE);
  return sum.all >= params.min_predictions * count_per_sample (unit)
                 && sum.all > 0
             ? sum.missed / sum.all
             : 0;
}

static void
dump_instance (const struct profile *profile, const struct instance *instance,
               FILE *stream)
{
  for (struct value_histogram histogram = { 0 };
       instance_next_histogram (instance, &histogram);)
    {
      AUTO_FREE char *text = value_histogram_describe (profile, histogram);
      fprintf (stream, "  values at %s+%" PRId32 ":%" PRIu32 ": %s\n",
               instance->id.name, histogram.begin->at.line,
               histogram.begin->at.column, text);
    }
}

void
dump_value_histograms (const struct function_counts *function, FILE *stream)
{
  ARRAY_FOR_EACH (match, function->matches)
    for (uint32_t i = 0; i < match->body->n_frames; i++)
      if (is_as_recorded (match, i))
        dump_instance (&match->catalog->reader.profile,
                       match->frames[i].instance, stream);
}
