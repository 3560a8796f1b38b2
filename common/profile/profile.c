/* Building, merging and releasing profiles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/profile/profile.h"

#include "common/util/base.h"

/* Set *INDEX to the place of KEY among the N sorted ITEMS of SIZE bytes, and
   return whether it is there already.  */
static inline bool
find_place (const void *key, const void *items, size_t n, size_t size,
            int (*compare) (const void *key, const void *item), size_t *index)
{
  size_t low = 0, high = n;
  /* Most parts arrive in order, so look at the last one first.  */
  for (size_t middle = n - 1; low < high; middle = low + (high - low) / 2)
    {
      int order = compare (key, (const char *)items + middle * size);
      if (order == 0)
        {
          *index = middle;
          return true;
        }
      if (order < 0)
        high = middle;
      else
        low = middle + 1;
    }
  *index = low;
  return false;
}

#define FIND_PLACE(key, array, compare, index)                                \
  find_place (key, array, arrlenu (array), sizeof (__typeof__ (*(array))),    \
              compare, index)

static struct identity
intern_identity (struct profile *profile, const struct identity *id)
{
  return (struct identity){ map_intern (&profile->strings, id->name),
                            map_intern (&profile->strings, id->unit),
                            map_intern (&profile->strings, id->source),
                            id->line };
}

struct instance *
profile_function (struct profile *profile, const struct identity *id,
                  uint64_t shape, uint32_t compiler)
{
  struct identity own = intern_identity (profile, id);
  const uint64_t key[]
      = { (uintptr_t)own.name, (uintptr_t)own.unit, (uintptr_t)own.source,
          shape, (uint64_t)own.line << 32 | compiler };
  void **slot = map_slot (&profile->functions_by_key, key, sizeof key);
  if (!*slot)
    {
      struct instance *function = XNEW (struct instance);
      *function = (struct instance){ .id = own,
                                     .shape = shape,
                                     .compiler = compiler };
      arrput (profile->functions, function);
      *slot = function;
    }
  return *slot;
}

static int
compare_inlined (const void *key, const void *item)
{
  const struct instance *a = key, *b = *(struct instance *const *)item;
  int order = position_compare (&a->call, &b->call);
  if (!order)
    order = identity_compare (&a->id, &b->id);
  return order ? order : COMPARE (a->kind, b->kind);
}

struct instance *
instance_callee (struct profile *profile, struct instance *caller,
                 struct position call, const struct identity *id,
                 enum instance_kind kind)
{
  struct instance wanted = { .id = *id, .call = call, .kind = kind };
  profile->has_contexts |= kind != INSTANCE_INLINED;
  size_t index;
  if (!FIND_PLACE (&wanted, caller->inlined, compare_inlined, &index))
    {
      wanted.id = intern_identity (profile, id);
      struct instance *added = xmemdup (&wanted, sizeof wanted, sizeof wanted);
      arrins (caller->inlined, index, added);
    }
  return caller->inlined[index];
}

struct instance *
instance_inlined (struct profile *profile, struct instance *caller,
                  struct position call, const struct identity *id)
{
  return instance_callee (profile, caller, call, id, INSTANCE_INLINED);
}

static int
compare_points (const void *key, const void *item)
{
  const struct point *a = key, *b = item;
  int order = position_compare (&a->at, &b->at);
  return order ? order : COMPARE (a->kind, b->kind);
}

struct point *
instance_point (struct instance *instance, struct position at,
                enum point_kind kind)
{
  struct point wanted = { .at = at, .kind = kind };
  size_t index;
  if (!FIND_PLACE (&wanted, instance->points, compare_points, &index))
    arrins (instance->points, index, wanted);
  return &instance->points[index];
}

const struct point *
instance_find_point (const struct instance *instance, struct position at,
                     enum point_kind kind)
{
  struct point wanted = { .at = at, .kind = kind };
  size_t index;
  return FIND_PLACE (&wanted, instance->points, compare_points, &index)
             ? &instance->points[index]
             : NULL;
}

static int
compare_values (const void *key, const void *item)
{
  const struct value_count *a = key, *b = item;
  int order = position_compare (&a->at, &b->at);
  if (!order)
    order = COMPARE (a->kind, b->kind);
  return order ? order : COMPARE (a->value, b->value);
}

struct value_count *
instance_value (struct instance *instance, struct position at,
                enum value_kind kind, uint64_t value)
{
  struct value_count wanted = { at, kind, .value = value_class (kind, value) };
  size_t index;
  if (!FIND_PLACE (&wanted, instance->values, compare_values, &index))
    arrins (instance->values, index, wanted);
  return &instance->values[index];
}

static int
compare_targets (const void *key, const void *item)
{
  const struct call_target *target = item;
  return identity_compare (
      key, &(struct identity){ .name = target->name, .unit = target->unit });
}

struct call_target *
point_target (struct profile *profile, struct point *point, const char *name,
              const char *unit)
{
  struct identity id = { .name = name, .unit = unit };
  size_t index;
  if (!FIND_PLACE (&id, point->targets, compare_targets, &index))
    {
      id = intern_identity (profile, &id);
      struct call_target added = { .name = id.name, .unit = id.unit };
      arrins (point->targets, index, added);
    }
  return &point->targets[index];
}

static int
compare_origins (const void *key, const void *item)
{
  const struct profile_origin *a = key, *b = item;
  const char *ours[] = { a->label, a->binary, a->build_id, a->method };
  const char *theirs[] = { b->label, b->binary, b->build_id, b->method };
  for (size_t i = 0; i < ARRAY_SIZE (ours); i++)
    if (ours[i] != theirs[i])
      return strcmp (ours[i] ? ours[i] : "", theirs[i] ? theirs[i] : "");
  return 0;
}

static const char *
intern_unless_empty (struct profile *profile, const char *text)
{
  return text && *text ? map_intern (&profile->strings, text) : NULL;
}

void
profile_add_origin (struct profile *profile, struct profile_origin origin)
{
  struct profile_origin own
      = { intern_unless_empty (profile, origin.binary),
          intern_unless_empty (profile, origin.build_id),
          intern_unless_empty (profile, origin.method),
          intern_unless_empty (profile, origin.label), 0 };
  size_t index;
  if (!FIND_PLACE (&own, profile->origins, compare_origins, &index))
    arrins (profile->origins, index, own);
  profile->origins[index].samples
      = saturating_add (profile->origins[index].samples, origin.samples);
}

void
profile_copy_heading (struct profile *to, const struct profile *from)
{
  memcpy (to->totals, from->totals, sizeof to->totals);
  ARRAY_FOR_EACH (origin, from->origins)
    profile_add_origin (to, *origin);
}

void
counts_add (struct counts *to, const struct counts *from)
{
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    to->of[kind] = saturating_add (to->of[kind], from->of[kind]);
  to->margin = saturating_add (to->margin, from->margin);
}

static void
counts_multiply (struct counts *counts, const void *factors)
{
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    counts->of[kind] = saturating_multiply (
        counts->of[kind], ((const struct counts *)factors)->of[kind]);
  counts->margin = saturating_multiply (
      counts->margin, ((const struct counts *)factors)->of[EVIDENCE_TIMER]);
}

static void
counts_add_multiple (struct counts *to, struct counts from,
                     const struct counts *factors)
{
  counts_multiply (&from, factors);
  counts_add (to, &from);
}

void
instance_change_counts (struct instance *instance,
                        void (*change) (struct counts *, const void *),
                        const void *data)
{
  change (&instance->entry, data);
  ARRAY_FOR_EACH (point, instance->points)
    {
      change (&point->counts, data);
      ARRAY_FOR_EACH (target, point->targets)
        change (&target->counts, data);
    }
  ARRAY_FOR_EACH (value, instance->values)
    change (&value->counts, data);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    instance_change_counts (*inlined, change, data);
}

void
instance_note_text (struct profile *profile, struct instance *instance,
                    uint64_t digest, const char *fingerprint)
{
  if (digest > instance->digest)
    instance->digest = digest;
  if (fingerprint
      && strcmp (fingerprint,
                 instance->fingerprint ? instance->fingerprint : "")
             > 0)
    instance->fingerprint = map_intern (&profile->strings, fingerprint);
}

/* Whether one of INSTANCES holds what version 1 has no place for.  */
static bool
has_margins (const struct instance *instance)
{
  ARRAY_FOR_EACH (point, instance->points)
    {
      if (point->counts.margin)
        return true;
      ARRAY_FOR_EACH (target, point->targets)
        if (target->counts.margin)
          return true;
    }
  return instance->entry.margin;
}

static bool
need_version_2 (struct instance *const *instances)
{
  ARRAY_FOR_EACH (instance, instances)
    if ((*instance)->digest || (*instance)->fingerprint || (*instance)->values
        || has_margins (*instance) || need_version_2 ((*instance)->inlined))
      return true;
  return false;
}

unsigned
profile_version (const struct profile *profile)
{
  return profile->origins || need_version_2 (profile->functions) ? 2 : 1;
}

static void
instance_add_multiple (struct profile *profile, struct instance *to,
                       const struct instance *from,
                       const struct counts *factors)
{
  counts_add_multiple (&to->entry, from->entry, factors);
  if (from->checksum > to->checksum)
    to->checksum = from->checksum;
  instance_note_text (profile, to, from->digest, from->fingerprint);
  ARRAY_FOR_EACH (point, from->points)
    {
      struct point *sum = instance_point (to, point->at, point->kind);
      counts_add_multiple (&sum->counts, point->counts, factors);
      ARRAY_FOR_EACH (target, point->targets)
        counts_add_multiple (
            &point_target (profile, sum, target->name, target->unit)->counts,
            target->counts, factors);
    }
  ARRAY_FOR_EACH (value, from->values)
    counts_add_multiple (
        &instance_value (to, value->at, value->kind, value->value)->counts,
        value->counts, factors);
  ARRAY_FOR_EACH (inlined, from->inlined)
    instance_add_multiple (profile,
                           instance_callee (profile, to, (*inlined)->call,
                                            &(*inlined)->id, (*inlined)->kind),
                           *inlined, factors);
}

void
instance_add (struct profile *profile, struct instance *to,
              const struct instance *from)
{
  struct counts ones;
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    ones.of[kind] = 1;
  instance_add_multiple (profile, to, from, &ones);
}

void
function_note_run (struct instance *function, uint64_t first_run)
{
  if (first_run && (!function->first_run || first_run < function->first_run))
    function->first_run = first_run;
}

void
profile_add_function (struct profile *profile, const struct instance *function)
{
  struct instance *sum = profile_function (
      profile, &function->id, function->shape, function->compiler);
  instance_add (profile, sum, function);
  function_note_run (sum, function->first_run);
}

static uint64_t
greatest_common_divisor (uint64_t a, uint64_t b)
{
  return b ? greatest_common_divisor (b, a % b) : a;
}

/* Add WEIGHT times FROM to TO, and move TO to the scale that both share.  */
static void
merge_totals (struct evidence_total *to, const struct evidence_total *from,
              uint64_t weight)
{
  to->samples = saturating_add (to->samples,
                                saturating_multiply (from->samples, weight));
  to->events = saturating_add (to->events,
                               saturating_multiply (from->events, weight));
  to->scale_sum = saturating_add (
      to->scale_sum, saturating_multiply (from->scale_sum, weight));
  to->scale = greatest_common_divisor (to->scale, from->scale);
}

/* What turns counts at scale OLD into counts at its divisor SHARED.  */
static uint64_t
scale_factor (uint64_t old, uint64_t shared)
{
  return old && shared ? old / shared : 1;
}

void
profile_merge (struct profile *to, const struct profile *from, uint64_t weight)
{
  struct counts own_factors, factors;
  bool scale_changed = false;
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    {
      struct evidence_total *total = &to->totals[kind];
      uint64_t old_scale = total->scale;
      merge_totals (total, &from->totals[kind], weight);
      own_factors.of[kind] = scale_factor (old_scale, total->scale);
      scale_changed |= own_factors.of[kind] != 1;
      factors.of[kind] = saturating_multiply (
          scale_factor (from->totals[kind].scale, total->scale), weight);
    }
  ARRAY_FOR_EACH (origin, from->origins)
    {
      struct profile_origin weighted = *origin;
      weighted.samples = saturating_multiply (origin->samples, weight);
      profile_add_origin (to, weighted);
    }
  to->has_contexts |= from->has_contexts;
  if (scale_changed)
    ARRAY_FOR_EACH (function, to->functions)
      instance_change_counts (*function, counts_multiply, &own_factors);

  ARRAY_FOR_EACH (item, from->functions)
    {
      const struct instance *function = *item;
      struct instance *sum = profile_function (
          to, &function->id, function->shape, function->compiler);
      instance_add_multiple (to, sum, function, &factors);
      function_note_run (sum, function->first_run);
    }
}

uint64_t
profile_executions (const struct profile *profile, const struct counts *counts)
{
  uint64_t sum = 0;
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    sum = saturating_add (
        sum,
        saturating_multiply (counts->of[kind], profile->totals[kind].scale));
  return sum;
}

struct counts
instance_total (const struct instance *instance)
{
  struct counts total = { 0 };
  ARRAY_FOR_EACH (point, instance->points)
    if (point->kind == POINT_CODE)
      counts_add (&total, &point->counts);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    {
      struct counts inner = instance_total (*inlined);
      counts_add (&total, &inner);
    }
  return total;
}

bool
instance_was_sampled (const struct profile *profile,
                      const struct instance *instance)
{
  ARRAY_FOR_EACH (point, instance->points)
    if (profile_executions (profile, &point->counts))
      return true;
  ARRAY_FOR_EACH (inlined, instance->inlined)
    if (instance_was_sampled (profile, *inlined))
      return true;
  return profile_executions (profile, &instance->entry) != 0;
}

static int
compare_functions (const void *left, const void *right)
{
  const struct instance *a = *(struct instance *const *)left;
  const struct instance *b = *(struct instance *const *)right;
  int order = identity_compare (&a->id, &b->id);
  if (!order)
    order = COMPARE (a->compiler, b->compiler);
  return order ? order : COMPARE (a->shape, b->shape);
}

void
profile_sort (struct profile *profile)
{
  ARRAY_SORT (profile->functions, compare_functions);
}

static void
free_instances (struct instance **instances)
{
  ARRAY_FOR_EACH (instance, instances)
    {
      instance_deinit (*instance);
      free (*instance);
    }
  arrfree (instances);
}

void
instance_deinit (struct instance *instance)
{
  ARRAY_FOR_EACH (point, instance->points)
    arrfree (point->targets);
  arrfree (instance->points);
  arrfree (instance->values);
  free_instances (instance->inlined);
  instance->inlined = NULL;
}

void
profile_deinit (struct profile *profile)
{
  free_instances (profile->functions);
  arrfree (profile->origins);
  map_deinit (&profile->strings);
  map_deinit (&profile->functions_by_key);
  *profile = (struct profile){ 0 };
}
