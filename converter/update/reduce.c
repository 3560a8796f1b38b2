/* Making a profile small enough for version control.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/update/reduce.h"

#include "common/profile/contexts.h"
#include "common/profile/lines.h"
#include "common/profile/values.h"
#include "common/util/base.h"
#include "common/util/params.h"

#include <math.h>
#include <sys/param.h>

static struct identity
respell_identity (const struct path_speller *speller, struct identity id)
{
  id.unit = path_speller_find (speller, id.unit);
  id.source = path_speller_find (speller, id.source);
  return id;
}

/* Add FROM to TO, which belongs to COPY.  */
static void
respell_instance (struct profile *copy, const struct path_speller *speller,
                  struct instance *to, const struct instance *from)
{
  struct instance own = *from;
  own.points = NULL;
  own.inlined = NULL;
  instance_add (copy, to, &own);
  ARRAY_FOR_EACH (point, from->points)
    {
      struct point *sum = instance_point (to, point->at, point->kind);
      counts_add (&sum->counts, &point->counts);
      ARRAY_FOR_EACH (target, point->targets)
        counts_add (&point_target (copy, sum, target->name,
                                   path_speller_find (speller, target->unit))
                         ->counts,
                    &target->counts);
    }
  ARRAY_FOR_EACH (item, from->inlined)
    {
      const struct instance *callee = *item;
      struct identity id = respell_identity (speller, callee->id);
      respell_instance (
          copy, speller,
          instance_callee (copy, to, callee->call, &id, callee->kind), callee);
    }
}

void
profile_respell (struct profile *copy, const struct profile *from,
                 const struct path_speller *speller)
{
  SCOPED (profile) chosen = { 0 };
  from = profile_with_chosen_contexts (from, &chosen);
  profile_copy_heading (copy, from);
  ARRAY_FOR_EACH (item, from->functions)
    {
      const struct instance *function = *item;
      struct identity id = respell_identity (speller, function->id);
      struct instance *to
          = profile_function (copy, &id, function->shape, function->compiler);
      function_note_run (to, function->first_run);
      respell_instance (copy, speller, to, function);
    }
  profile_sort (copy);
}

uint64_t
round_count (double count)
{
  if (count <= 0)
    return 0;
  double unit
      = pow (10, fmax (floor (log10 (count)) + 1 - params.update_digits, 0));
  double rounded = fmax (round (count / unit), 1) * unit;
  return rounded < 0x1p64 ? (uint64_t)rounded : UINT64_MAX;
}

/* The weight of an instance, with and without those within it.  */
struct weighed_instance
{
  uint64_t weight, own_weight;
};

struct reducer
{
  const struct profile *whole;
  struct profile *small;
  struct weighed_instance *weighed; /* An stb array.  */
  struct map weights;               /* By instance.  */
  uint64_t least_weight;            /* Of an instance that is kept.  */
};

static uint64_t
weigh (struct reducer *reducer, const struct instance *instance)
{
  uint64_t own = lines_total (
      reducer->whole, &(struct instance){ .points = instance->points });
  /* An inlined call may have left no code.  */
  if (!own)
    own = profile_plain_count (reducer->whole, &instance->entry);
  uint64_t weight = own;
  ARRAY_FOR_EACH (inlined, instance->inlined)
    weight = saturating_add (weight, weigh (reducer, *inlined));
  arrput (reducer->weighed, ((struct weighed_instance){ weight, own }));
  *(uintptr_t *)map_slot_pointer (&reducer->weights, instance) = weight;
  return weight;
}

static int
compare_weights (const void *left, const void *right)
{
  const struct weighed_instance *a = left, *b = right;
  return COMPARE (a->weight, b->weight);
}

static void
find_least_weight (struct reducer *reducer)
{
  double spare = 0;
  ARRAY_FOR_EACH (function, reducer->whole->functions)
    spare += params.update_trimmed_share * (double)weigh (reducer, *function);
  ARRAY_SORT (reducer->weighed, compare_weights);
  reducer->least_weight = 1;
  ARRAY_FOR_EACH (item, reducer->weighed)
    if ((spare -= (double)item->own_weight) < 0)
      {
        reducer->least_weight = item->weight;
        return;
      }
}

static bool
is_kept (const struct reducer *reducer, const struct instance *instance)
{
  return ((uintptr_t)map_find_pointer (&reducer->weights, instance)
          >= reducer->least_weight);
}

static void
add_rounded (const struct reducer *reducer, struct counts *to,
             const struct counts *from)
{
  uint64_t *count = &to->of[profile_finest_evidence (reducer->whole)];
  *count = round_count ((double)*count
                        + (double)profile_plain_count (reducer->whole, from));
}

static void
add_with_margin (const struct reducer *reducer, struct counts *to,
                 const struct counts *from)
{
  add_rounded (reducer, to, from);
  if (profile_finest_evidence (reducer->whole) == EVIDENCE_TIMER)
    to->margin = round_count ((double)to->margin + (double)from->margin);
}

/* Keep the histograms that a compilation may trust.  */
static void
reduce_values (const struct reducer *reducer, struct instance *to,
               const struct instance *from)
{
  const struct profile *whole = reducer->whole;
  const struct evidence_total *total = &whole->totals[EVIDENCE_BRANCH];
  uint64_t per_sample
      = total->samples ? total->scale_sum / total->samples : total->scale;
  for (struct value_histogram histogram = { 0 };
       instance_next_histogram (from, &histogram);)
    if (value_histogram_total (whole, histogram)
        >= saturating_multiply (per_sample, params.min_value_observations / 2))
      for (const struct value_count *item = histogram.begin;
           item != histogram.end; item++)
        add_rounded (
            reducer,
            &instance_value (to, item->at, item->kind, item->value)->counts,
            &item->counts);
}

/* Of a cold CALLEE, keep only how often CALLER entered it.  A context is among
   the targets already.  */
static void
reduce_to_call (const struct reducer *reducer, struct instance *caller,
                const struct instance *callee)
{
  if (callee->kind != INSTANCE_INLINED)
    return;
  bool has_code = instance_find_point (caller, callee->call, POINT_CODE);
  struct point *call = instance_point (caller, callee->call, POINT_CODE);
  if (!has_code)
    add_with_margin (reducer, &call->counts, &callee->entry);
  add_rounded (
      reducer,
      &point_target (reducer->small, call, callee->id.name, callee->id.unit)
           ->counts,
      &callee->entry);
}

static void
reduce_instance (const struct reducer *reducer, struct instance *to,
                 const struct instance *from)
{
  struct profile *small = reducer->small;
  add_with_margin (reducer, &to->entry, &from->entry);
  to->checksum = from->checksum;
  instance_note_text (small, to, from->digest, from->fingerprint);
  ARRAY_FOR_EACH (point, from->points)
    {
      struct point *copy = instance_point (to, point->at, point->kind);
      add_with_margin (reducer, &copy->counts, &point->counts);
      ARRAY_FOR_EACH (target, point->targets)
        {
          /* Guesses differ from one recording to the next.  */
          struct counts sure = target->counts;
          sure.of[EVIDENCE_TIMER]
              -= MIN (sure.margin, sure.of[EVIDENCE_TIMER]);
          add_rounded (
              reducer,
              &point_target (small, copy, target->name, target->unit)->counts,
              &sure);
        }
    }
  reduce_values (reducer, to, from);
  ARRAY_FOR_EACH (item, from->inlined)
    {
      const struct instance *callee = *item;
      if (is_kept (reducer, callee))
        reduce_instance (reducer,
                         instance_callee (small, to, callee->call, &callee->id,
                                          callee->kind),
                         callee);
      else
        reduce_to_call (reducer, to, callee);
    }
}

void
profile_reduce (struct profile *small, const struct profile *whole)
{
  struct reducer reducer = { .whole = whole, .small = small };
  find_least_weight (&reducer);
  profile_copy_heading (small, whole);
  for (unsigned kind = 0; kind < N_EVIDENCES; kind++)
    if (kind != profile_finest_evidence (whole))
      small->totals[kind] = (struct evidence_total){ 0 };
  ARRAY_FOR_EACH (item, whole->functions)
    if (is_kept (&reducer, *item))
      {
        const struct instance *function = *item;
        struct instance *copy = profile_function (
            small, &function->id, function->shape, function->compiler);
        function_note_run (copy, function->first_run);
        reduce_instance (&reducer, copy, function);
      }
  profile_sort (small);
  arrfree (reducer.weighed);
  map_deinit (&reducer.weights);
}
