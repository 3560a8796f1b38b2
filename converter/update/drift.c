/* Where two profiles of one program differ by more than chance.  Source
   functions are compared over all their inlined copies, so that other inlining
   alone is no change.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/update/drift.h"

#include "common/profile/lines.h"
#include "common/util/base.h"
#include "common/util/params.h"

#include <math.h>

enum side
{
  OLD,
  NEW,
  N_SIDES
};

enum subject
{
  SUBJECT_POINT,
  SUBJECT_CALL,
  SUBJECT_VALUE
};

/* A count of either profile.  Equal strings are equal pointers.  */
struct observation
{
  const char *function; /* The key of the source function.  */
  int32_t line;
  uint32_t column;
  enum subject subject;
  unsigned kind;
  const char *callee;
  uint64_t value;
  const char *holder; /* The key of the function that has this copy.  */
  enum side side;
  double count;
};

/* The observations of one thing.  */
struct pair
{
  const struct observation *begin, *end;
  double counts[N_SIDES];
  bool exists[N_SIDES];
};

struct drift_finder
{
  struct drift *drift;
  struct map strings;
  struct map fingerprints[N_SIDES]; /* By source function.  */
  struct observation *observations; /* These are stb arrays.  */
  struct pair *pairs;
  double totals[N_SIDES]; /* Of the points.  */
  double tolerance;       /* 1, or more if some counts are only estimates.  */
  double noise; /* The weight of one independent sample, in old counts.  */
};

static void
drift_finder_deinit (struct drift_finder *finder)
{
  map_deinit (&finder->strings);
  for (int side = 0; side < N_SIDES; side++)
    map_deinit (&finder->fingerprints[side]);
  arrfree (finder->observations);
  arrfree (finder->pairs);
}

char *
function_key (const struct identity *id)
{
  return concat (id->name, "\n", id->unit, NULL);
}

static const char *
intern_key (struct drift_finder *finder, const struct identity *id)
{
  AUTO_FREE char *key = function_key (id);
  return map_intern (&finder->strings, key);
}

/* Instructions move with every change to the build, unlike statements.  */
static bool
has_statements (const struct instance *instance)
{
  ARRAY_FOR_EACH (point, instance->points)
    if (point->kind == POINT_STATEMENT)
      return true;
  return false;
}

static struct observation *
observe (struct drift_finder *finder, struct observation item,
         enum subject subject, struct position at, const struct counts *counts)
{
  item.subject = subject;
  item.line = at.line;
  item.column = at.column;
  item.count = (double)counts->of[EVIDENCE_BRANCH]
               + (double)counts->of[EVIDENCE_TIMER];
  if (subject == SUBJECT_POINT)
    finder->totals[item.side] += item.count;
  arrput (finder->observations, item);
  return &arrlast (finder->observations);
}

/* COMMON has the side and the holder.  */
static void
observe_instance (struct drift_finder *finder, struct observation common,
                  const struct instance *instance)
{
  common.function = intern_key (finder, &instance->id);
  if (instance->fingerprint)
    *map_slot_pointer (&finder->fingerprints[common.side], common.function)
        = (void *)map_intern (&finder->strings, instance->fingerprint);
  enum point_kind kind
      = has_statements (instance) ? POINT_STATEMENT : POINT_CODE;
  ARRAY_FOR_EACH (point, instance->points)
    {
      if (point->kind == kind || point->kind == POINT_TEST)
        observe (finder, common, SUBJECT_POINT, point->at, &point->counts)
            ->kind
            = point->kind;
      ARRAY_FOR_EACH (target, point->targets)
        observe (finder, common, SUBJECT_CALL, point->at, &target->counts)
            ->callee
            = map_intern (&finder->strings, target->name);
    }
  ARRAY_FOR_EACH (item, instance->values)
    {
      /* These depend on the forms of jumps; the points show any change.  */
      if (item->kind == VALUE_OUTCOME)
        continue;
      struct observation *seen
          = observe (finder, common, SUBJECT_VALUE, item->at, &item->counts);
      seen->kind = item->kind;
      seen->value = item->value;
    }
  ARRAY_FOR_EACH (item, instance->inlined)
    {
      const struct instance *callee = *item;
      if (callee->kind == INSTANCE_INLINED)
        observe (finder, common, SUBJECT_CALL, callee->call, &callee->entry)
            ->callee
            = map_intern (&finder->strings, callee->id.name);
      observe_instance (finder, common, callee);
    }
}

static int
compare_texts (const char *a, const char *b)
{
  return a == b ? 0 : strcmp (a, b);
}

static int
compare_subjects (const struct observation *a, const struct observation *b)
{
  if (a->function != b->function)
    return strcmp (a->function, b->function);
  if (a->line != b->line)
    return COMPARE (a->line, b->line);
  if (a->column != b->column)
    return COMPARE (a->column, b->column);
  if (a->subject != b->subject)
    return COMPARE (a->subject, b->subject);
  if (a->kind != b->kind)
    return COMPARE (a->kind, b->kind);
  return a->value != b->value ? COMPARE (a->value, b->value)
                              : compare_texts (a->callee, b->callee);
}

static int
compare_observations (const void *left, const void *right)
{
  const struct observation *a = left, *b = right;
  int order = compare_subjects (a, b);
  return order ? order : compare_texts (a->holder, b->holder);
}

static void
add_to_pair (struct pair *pair, const struct observation *item)
{
  pair->end = item + 1;
  pair->counts[item->side] += item->count;
  pair->exists[item->side] = true;
}

static void
pair_up (struct drift_finder *finder)
{
  ARRAY_SORT (finder->observations, compare_observations);
  ARRAY_FOR_EACH (item, finder->observations)
    {
      if (!finder->pairs || compare_subjects (item, item - 1) != 0)
        arrput (finder->pairs, ((struct pair){ .begin = item }));
      add_to_pair (&arrlast (finder->pairs), item);
    }
}

struct weighted_ratio
{
  double ratio, weight;
};

static int
compare_ratios (const void *left, const void *right)
{
  const struct weighted_ratio *a = left, *b = right;
  return COMPARE (a->ratio, b->ratio);
}

/* Return the median ratio of old counts to new ones.  Unlike that of the
   totals, it stays put when one function gets much more or less work.  */
static double
typical_ratio (const struct drift_finder *finder)
{
  AUTO_ARRAY struct weighted_ratio *ratios = NULL;
  double half = 0;
  ARRAY_FOR_EACH (pair, finder->pairs)
    if (pair->counts[OLD] > 0 && pair->counts[NEW] > 0
        && pair->begin->subject == SUBJECT_POINT)
      {
        /* The root keeps one hot loop from outvoting all the rest.  */
        double weight = sqrt (fmax (pair->counts[OLD] / finder->totals[OLD],
                                    pair->counts[NEW] / finder->totals[NEW]));
        arrput (ratios, ((struct weighted_ratio){
                            pair->counts[OLD] / pair->counts[NEW], weight }));
        half += weight / 2;
      }
  ARRAY_SORT (ratios, compare_ratios);
  ARRAY_FOR_EACH (item, ratios)
    if ((half -= item->weight) <= 0)
      return item->ratio;
  return fmax (finder->totals[OLD], 1) / fmax (finder->totals[NEW], 1);
}

static double
sample_weight (const struct profile *profile, double total)
{
  uint64_t samples
      = profile->totals[profile_finest_evidence (profile)].samples;
  return samples ? total * params.update_dependent_samples / (double)samples
                 : 0;
}

static bool
pair_differs (const struct drift_finder *finder, const struct pair *pair)
{
  double old = pair->counts[OLD];
  double new = pair->counts[NEW] * finder->drift->factor;
  return fmax (old, new)
         > finder->tolerance * params.update_change_ratio * fmin (old, new);
}

/* The pairs of one source function.  */
struct function_pairs
{
  const struct pair *begin, *end;
  bool exists[N_SIDES];
};

/* Whether PAIR says that FUNCTION behaves otherwise.  Of a point or a
   histogram that one side lacks, that side knows nothing.  */
static bool
shows_change (const struct drift_finder *finder,
              const struct function_pairs *function, const struct pair *pair)
{
  if (!pair_differs (finder, pair))
    return false;
  return (pair->exists[OLD] == pair->exists[NEW]
          || function->exists[OLD] != function->exists[NEW]
          || pair->begin->subject != SUBJECT_POINT);
}

/* Whether the counts of FUNCTION differ by more than chance, and by enough to
   matter.  The variance of a weight is its size times that of a sample.  */
static bool
behaves_otherwise (const struct drift_finder *finder,
                   const struct function_pairs *function)
{
  double difference = 0, sum = 0;
  for (const struct pair *pair = function->begin; pair != function->end;
       pair++)
    if (shows_change (finder, function, pair))
      {
        double new = pair->counts[NEW] * finder->drift->factor;
        difference += fabs (new - pair->counts[OLD]);
        sum += new + pair->counts[OLD];
      }
  return (difference > params.update_least_change * finder->totals[OLD]
          && difference > finder->tolerance * params.update_noise_deviations
                              * sqrt (finder->noise * sum));
}

/* A copy may lack statements that another has, but after an edit each side has
   some that the other lacks.  */
static bool
has_moved (const struct function_pairs *function)
{
  double all[N_SIDES] = { 0, 0 }, alone[N_SIDES] = { 0, 0 };
  for (const struct pair *pair = function->begin; pair != function->end;
       pair++)
    if (pair->begin->subject == SUBJECT_POINT
        && pair->begin->kind == POINT_STATEMENT)
      for (int side = 0; side < N_SIDES; side++)
        {
          all[side] += pair->counts[side];
          if (pair->exists[OLD] != pair->exists[NEW])
            alone[side] += pair->counts[side];
        }
  return (alone[OLD] > params.update_moved_share * all[OLD]
          && alone[NEW] > params.update_moved_share * all[NEW]);
}

static bool
was_edited (const struct drift_finder *finder,
            const struct function_pairs *function)
{
  const char *key = function->begin->begin->function;
  const char *before = map_find_pointer (&finder->fingerprints[OLD], key);
  const char *after = map_find_pointer (&finder->fingerprints[NEW], key);
  return (before && after && before != after) || has_moved (function);
}

/* Mark the holders of PAIR: ALL of them, or those whose own counts differ.  */
static void
mark_holders (const struct drift_finder *finder, const struct pair *pair,
              bool all)
{
  for (const struct observation *item = pair->begin; item != pair->end;)
    {
      struct pair own = { .begin = item };
      while (item != pair->end && item->holder == own.begin->holder)
        add_to_pair (&own, item++);
      if (all || pair_differs (finder, &own))
        *map_slot_string (&finder->drift->changed, own.begin->holder)
            = finder->drift;
    }
}

static void
judge_function (const struct drift_finder *finder,
                const struct function_pairs *function)
{
  bool is_edited = was_edited (finder, function);
  if (is_edited || behaves_otherwise (finder, function))
    for (const struct pair *pair = function->begin; pair != function->end;
         pair++)
      if (is_edited || shows_change (finder, function, pair))
        mark_holders (finder, pair, is_edited);
}

static void
judge_functions (const struct drift_finder *finder)
{
  struct function_pairs function = { .begin = finder->pairs };
  ARRAY_FOR_EACH (pair, finder->pairs)
    {
      function.end = pair + 1;
      for (int side = 0; side < N_SIDES; side++)
        function.exists[side] |= pair->exists[side];
      if (pair == &arrlast (finder->pairs)
          || pair[1].begin->function != pair->begin->function)
        {
          judge_function (finder, &function);
          function = (struct function_pairs){ .begin = function.end };
        }
    }
}

void
drift_init (struct drift *drift, const struct profile *old,
            const struct profile *new)
{
  *drift = (struct drift){ 0 };
  bool has_estimates
      = old->totals[EVIDENCE_TIMER].scale || new->totals[EVIDENCE_TIMER].scale;
  SCOPED (drift_finder) finder
      = { .drift = drift,
          .tolerance = has_estimates ? params.count_noise_factor : 1 };
  const struct profile *profiles[N_SIDES] = { old, new };
  for (int side = 0; side < N_SIDES; side++)
    ARRAY_FOR_EACH (function, profiles[side]->functions)
      observe_instance (
          &finder,
          (struct observation){
              .holder = intern_key (&finder, &(*function)->id), .side = side },
          *function);
  pair_up (&finder);
  drift->factor = typical_ratio (&finder);
  finder.noise = (sample_weight (old, finder.totals[OLD])
                  + sample_weight (new, finder.totals[NEW] * drift->factor))
                 / 2;
  judge_functions (&finder);
}

void
drift_deinit (struct drift *drift)
{
  map_deinit (&drift->changed);
}

bool
drift_has (const struct drift *drift, const struct identity *id)
{
  AUTO_FREE char *key = function_key (id);
  return map_find_string (&drift->changed, key) != NULL;
}
