/* Find the instances of a profile that belong to a function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/unit/catalog.h"

#include "common/profile/contexts.h"
#include "common/profile/name.h"
#include "common/util/base.h"
#include "common/util/error.h"

size_t
shared_components (const char *a, const char *b)
{
  if (!a || !b)
    return 0;
  const char *end_a = strchr (a, 0), *end_b = strchr (b, 0);
  size_t n = 0;
  for (; end_a > a && end_b > b && end_a[-1] == end_b[-1]; end_a--, end_b--)
    n += end_a[-1] == '/';
  bool a_ends = end_a == a || end_a[-1] == '/';
  bool b_ends = end_b == b || end_b[-1] == '/';
  bool shares_first = a_ends && b_ends && *end_a != '/';
  /* All of "a.c" says more than the same tail of "lib/a.c".  */
  return n + shares_first + (shares_first && (end_a == a || end_b == b));
}

void
catalog_deinit (struct catalog *catalog)
{
  ARRAY_FREE_ALL (catalog->records);
  ARRAY_FREE_ALL (catalog->declarations);
  map_deinit (&catalog->keys);
  map_deinit_with (&catalog->by_key, free_array_at);
  map_deinit (&catalog->by_instance);
  map_deinit_with (&catalog->own_profiles, free_pointer_at);
  map_deinit (&catalog->asked);
  map_deinit (&catalog->asked_holders);
  source_index_deinit (&catalog->sources);
  error_free (catalog->error);
  profile_reader_deinit (&catalog->reader);
}

double
catalog_executions (const struct catalog *catalog, const struct counts *counts)
{
  return (double)profile_executions (&catalog->reader.profile, counts);
}

double
catalog_margin (const struct catalog *catalog, const struct counts *counts)
{
  return (double)counts->margin
         * (double)catalog->reader.profile.totals[EVIDENCE_TIMER].scale;
}

const char *
catalog_key (struct catalog *catalog, const char *name)
{
  void **slot = map_slot_pointer (&catalog->keys, name);
  if (!*slot)
    {
      AUTO_FREE char *key = name_lookup_key (name);
      *slot = (void *)map_intern (&catalog->reader.profile.strings, key);
    }
  return *slot;
}

const struct declaration *
catalog_declare (struct catalog *catalog, const char *symbol,
                 const char *plain_name, enum linkage linkage,
                 const char *source, uint32_t line)
{
  struct map *strings = &catalog->reader.profile.strings;
  AUTO_FREE char *canonical = name_canonical (symbol ? symbol : plain_name);
  const char *name = map_intern (strings, canonical);

  struct declaration *function = XNEW (struct declaration);
  *function = (struct declaration){
    .id = { name, linkage == LINKAGE_LOCAL ? catalog->unit : NULL,
            map_intern (strings, source), line },
    .linkage = linkage,
    .key = catalog_key (catalog, name),
    .plain_key = catalog_key (catalog, map_intern (strings, plain_name)),
  };
  arrput (catalog->declarations, function);
  return function;
}

static void
note_path (struct catalog *catalog, const char *path)
{
  size_t score = shared_components (path, catalog->unit);
  if (score > catalog->unit_score)
    catalog->unit_score = score;
}

/* List INSTANCE, of FUNCTION, and all within it.  Return its weight.  */
static double
list_instance (struct catalog *catalog, const struct instance *instance,
               const struct instance *function)
{
  struct catalog_record *record = XNEW (struct catalog_record);
  *record = (struct catalog_record){ instance,
                                     function,
                                     catalog_key (catalog, instance->id.name),
                                     arrlenu (catalog->records),
                                     0,
                                     0 };
  arrput (catalog->records, record);
  *map_slot_pointer (&catalog->by_instance, instance) = record;
  struct catalog_record ***group = (struct catalog_record ***)map_slot_string (
      &catalog->by_key, record->key);
  arrput (*group, record);
  note_path (catalog,
             instance->id.unit ? instance->id.unit : instance->id.source);

  ARRAY_FOR_EACH (point, instance->points)
    if (point->kind == POINT_CODE)
      record->own_weight += catalog_executions (catalog, &point->counts);
  record->weight = record->own_weight;
  ARRAY_FOR_EACH (inlined, instance->inlined)
    record->weight += list_instance (catalog, *inlined, function);
  /* An inlined call may have left markers and no code.  */
  if (record->weight == 0)
    record->weight = catalog_executions (catalog, &instance->entry);
  return record->weight;
}

/* Other converters show a split-off tail that was inlined again as a call of
   the function to itself, from its first line.  Put the two together.  */
static void
join_split_tails (struct profile *profile, struct instance *instance)
{
  ARRAY_FOR_EACH (inlined, instance->inlined)
    join_split_tails (profile, *inlined);
  for (ptrdiff_t i = 0; i < arrlen (instance->inlined); i++)
    {
      struct instance *tail = instance->inlined[i];
      if (tail->id.name != instance->id.name || tail->call.line != 0
          || tail->call.column != 0)
        continue;
      arrdel (instance->inlined, i);
      tail->entry = (struct counts){ 0 };
      instance_add (profile, instance, tail);
      instance_deinit (tail);
      free (tail);
      return;
    }
}

static void
list_loaded (struct catalog *catalog)
{
  struct profile *profile = &catalog->reader.profile;
  while (!catalog->error && catalog->n_listed < arrlenu (profile->functions))
    {
      struct instance *function = profile->functions[catalog->n_listed++];
      join_split_tails (profile, function);
      instance_inline_contexts (function);
      list_instance (catalog, function, function);
    }
}

struct error *
catalog_init (struct catalog *catalog, const char *path, const char *unit,
              uint32_t compiler)
{
  struct error *err = profile_reader_init (&catalog->reader, path);
  catalog->unit = map_intern (&catalog->reader.profile.strings, unit);
  catalog->compiler = compiler;
  if (err)
    return err;
  /* Its functions show which recorded path is the unit's.  */
  catalog->error = profile_reader_load_file (&catalog->reader, unit);
  list_loaded (catalog);
  return NULL;
}

/* Call LOAD for KEY, unless that is in the set ASKED.  */
static void
load_once (struct catalog *catalog, struct map *asked, const char *key,
           struct error *(*load) (struct profile_reader *, const char *))
{
  void **slot = map_slot_string (asked, key);
  if (*slot || catalog->error)
    return;
  *slot = catalog;
  catalog->error = load (&catalog->reader, key);
  list_loaded (catalog);
}

/* Return the records of KEY that have been loaded, among which are all that
   are out of line.  */
static struct catalog_record **
load_functions (struct catalog *catalog, const char *key)
{
  load_once (catalog, &catalog->asked, key, profile_reader_load);
  return map_find_string (&catalog->by_key, key);
}

static void
load_key (struct catalog *catalog, const char *key)
{
  load_functions (catalog, key);
  load_once (catalog, &catalog->asked_holders, key,
             profile_reader_load_holders);
}

struct catalog_record **
catalog_group (struct catalog *catalog, const char *key)
{
  load_key (catalog, key);
  return map_find_string (&catalog->by_key, key);
}

bool
is_main (const char *key)
{
  return strcmp (key, "main") == 0;
}

static bool
has_two_names (const struct declaration *function)
{
  return function->id.unit && strcmp (function->key, function->plain_key) != 0;
}

void
catalog_load (struct catalog *catalog, const struct declaration *function)
{
  load_key (catalog, function->key);
  if (has_two_names (function))
    load_key (catalog, function->plain_key);
}

bool
catalog_is_own_unit (const struct catalog *catalog, const char *unit)
{
  size_t score = shared_components (unit, catalog->unit);
  return score > 0 && score >= catalog->unit_score;
}

static bool
is_defined_at (const struct identity *a, const struct identity *b)
{
  return a->line == b->line && shared_components (a->source, b->source) > 0;
}

/* Whether ID, which has the name of FUNCTION, can be that function.  */
static bool
can_be (const struct catalog *catalog, const struct identity *id,
        const struct declaration *function)
{
  if (id->unit)
    return function->id.unit && catalog_is_own_unit (catalog, id->unit);
  if (function->linkage == LINKAGE_WEAK && id->source)
    return catalog_is_own_unit (catalog, id->source)
           || is_defined_at (id, &function->id);
  /* A public function may have moved to another file.  */
  return !id->source || shared_components (id->source, function->id.source) > 0
         || (!function->id.unit && !is_main (function->key));
}

/* Whether ID is FORMER.  A call's target does not say where it is defined.  */
static bool
is_former (const struct identity *id, const struct identity *former)
{
  return id->name == former->name && id->unit == former->unit
         && (id->line == 0 || id->line == former->line);
}

static const struct catalog_record **
find_former (struct catalog *catalog, const struct identity *former)
{
  const struct catalog_record **found = NULL;
  struct catalog_record **group
      = catalog_group (catalog, catalog_key (catalog, former->name));
  ARRAY_FOR_EACH (record, group)
    if (is_former (&(*record)->instance->id, former))
      arrput (found, *record);
  return found;
}

bool
catalog_names (struct catalog *catalog, const struct identity *id,
               const struct declaration *function)
{
  if (function->former)
    return is_former (id, function->former);
  const char *key = catalog_key (catalog, id->name);
  return (strcmp (key, function->key) == 0
          || (has_two_names (function) && is_defined_at (id, &function->id)
              && strcmp (key, function->plain_key) == 0))
         && can_be (catalog, id, function);
}

const struct catalog_record **
catalog_find (struct catalog *catalog, const struct declaration *function)
{
  if (function->former)
    return find_former (catalog, function->former);
  catalog_load (catalog, function);
  const struct catalog_record **found = NULL;
  const struct identity *own = &function->id;
  struct catalog_record **group
      = map_find_string (&catalog->by_key, function->key);

  /* Of namesakes from several programs, take those from the likest file.  */
  size_t best = 0;
  ARRAY_FOR_EACH (record, group)
    {
      const struct identity *id = &(*record)->instance->id;
      size_t score = shared_components (id->source, own->source);
      if (score > best && can_be (catalog, id, function))
        best = score;
    }
  ARRAY_FOR_EACH (record, group)
    {
      const struct identity *id = &(*record)->instance->id;
      if (can_be (catalog, id, function)
          && (!id->source
              || shared_components (id->source, own->source) == best))
        arrput (found, *record);
    }

  if (!has_two_names (function))
    return found;
  group = map_find_string (&catalog->by_key, function->plain_key);
  ARRAY_FOR_EACH (record, group)
    if (catalog_names (catalog, &(*record)->instance->id, function))
      arrput (found, *record);
  return found;
}

static bool
is_own_profile (const struct catalog_record *record)
{
  return record->instance == record->function && record->weight > 0;
}

static bool
was_sampled_out_of_line (struct catalog *catalog, const char *key)
{
  struct catalog_record **group = load_functions (catalog, key);
  ARRAY_FOR_EACH (record, group)
    if (is_own_profile (*record))
      return true;
  return false;
}

const struct catalog_record **
catalog_own_profiles (struct catalog *catalog,
                      const struct declaration *function)
{
  /* Most of a program may hold a function that is always inlined, so do not
     load the holders in vain.  */
  if (!function->former && !was_sampled_out_of_line (catalog, function->key)
      && !(has_two_names (function)
           && was_sampled_out_of_line (catalog, function->plain_key)))
    return NULL;
  const struct catalog_record **own = NULL;
  AUTO_ARRAY const struct catalog_record **found
      = catalog_find (catalog, function);
  ARRAY_FOR_EACH (record, found)
    if (is_own_profile (*record))
      arrput (own, *record);
  return own;
}

/* The heaviest own profile of a function, and what that depends on.  */
struct own_profile
{
  const struct catalog_record *best;
  size_t n_records;
  const struct identity *former;
};

const struct catalog_record *
catalog_own_profile (struct catalog *catalog,
                     const struct declaration *function)
{
  /* Each inlined copy asks, and a search goes through them all.  */
  void **slot = map_slot_pointer (&catalog->own_profiles, function);
  if (!*slot)
    *slot = XCNEW (struct own_profile);
  struct own_profile *known = *slot;
  if (known->n_records > 0 && known->n_records == arrlenu (catalog->records)
      && known->former == function->former)
    return known->best;

  const struct catalog_record *best = NULL;
  AUTO_ARRAY const struct catalog_record **own
      = catalog_own_profiles (catalog, function);
  ARRAY_FOR_EACH (record, own)
    if (!best || (*record)->weight > best->weight)
      best = *record;
  *known = (struct own_profile){ best, arrlenu (catalog->records),
                                 function->former };
  return best;
}

const struct catalog_record *
catalog_target_profile (struct catalog *catalog, const struct identity *target)
{
  struct catalog_record **group
      = load_functions (catalog, catalog_key (catalog, target->name));
  ARRAY_FOR_EACH (record, group)
    if (is_own_profile (*record)
        && (*record)->instance->id.unit == target->unit)
      return *record;
  return NULL;
}

const struct catalog_record *
catalog_record_of (const struct catalog *catalog,
                   const struct instance *instance)
{
  return map_find_pointer (&catalog->by_instance, instance);
}

bool
catalog_is_callee (struct catalog *catalog, const struct identity *id,
                   const struct declaration *function)
{
  const char *key = catalog_key (catalog, id->name);
  if (strcmp (key, function->key) == 0
      || strcmp (key, function->plain_key) == 0
      || (function->former && id->name == function->former->name))
    return true;
  /* The two sides may know a constructor or an operator by unlike names.  Two
     mangled names that differ are two instances of one template.  */
  bool both_mangled = name_is_mangled (key) && name_is_mangled (function->key);
  return !both_mangled && is_defined_at (id, &function->id);
}

double
instance_entries (const struct catalog *catalog,
                  const struct instance *instance)
{
  double entries = catalog_executions (catalog, &instance->entry);
  if (entries > 0 || instance->id.line != 0)
    return entries;
  /* Other converters count no entries to inlined calls.  Take the first thing
     in the body.  */
  const struct point *point = instance->points;
  if (arrlen (instance->inlined) > 0
      && (arrlen (point) == 0
          || instance->inlined[0]->call.line < point->at.line))
    return instance_entries (catalog, instance->inlined[0]);
  return arrlen (point) > 0 ? catalog_executions (catalog, &point->counts) : 0;
}
