/* From counts of machine blocks to a profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/correlate/correlate.h"

#include "common/util/base.h"
#include "converter/correlate/recorded-text.h"
#include "converter/correlate/source-points.h"

#include <libiberty/hashtab.h>

static hashval_t
hash_text (const char *text, hashval_t hash)
{
  return text ? iterative_hash (text, strlen (text), hash) : hash;
}

/* Continue HASH over what INSTANCE says, where it has code, and all that is
   inlined in it.  Nothing here may depend on the samples, as the extra points
   do.  */
static hashval_t
hash_instance (const struct instance *instance, hashval_t hash)
{
  hash = iterative_hash_object (instance->digest, hash);
  hash = hash_text (instance->fingerprint, hash);
  ARRAY_FOR_EACH (point, instance->points)
    if (point->kind != POINT_EXTRA_STATEMENT
        && point->kind != POINT_EXTRA_TEST)
      hash = iterative_hash_object (point->at, hash);
  ARRAY_FOR_EACH (item, instance->inlined)
    {
      const struct instance *inlined = *item;
      if (inlined->kind != INSTANCE_INLINED)
        continue;
      hashval_t inner
          = hash_instance (inlined, hash_text (inlined->id.name, 0));
      hash = iterative_hash_object (inlined->call, hash + inner);
    }
  return hash;
}

/* Return a hash, never 0, that tells the releases of FUNCTION apart.  */
static uint64_t
shape_of (const struct instance *function)
{
  hashval_t hash = hash_instance (function, 0);
  return hash ? hash : 1;
}

/* Return the place in SET for the name and unit of ID.  */
static void **
slot_of_name (struct map *set, const struct identity *id)
{
  AUTO_FREE char *key = concat (id->name, "\n", id->unit, NULL);
  return map_slot_string (set, key);
}

static void
list_unsampled_functions (struct binary *binary, struct profile *profile)
{
  SCOPED (map) sampled = { 0 };
  ARRAY_FOR_EACH (function, profile->functions)
    *slot_of_name (&sampled, &(*function)->id) = *function;

  const struct symbol *symbols = binary_symbols (binary);
  ARRAY_FOR_EACH (symbol, symbols)
    {
      struct identity id = { 0 };
      if (!symbol->hot_part && symbol_likely_identity (binary, symbol, &id)
          && !*slot_of_name (&sampled, &id))
        profile_function (
            profile, &(struct identity){ .name = id.name, .unit = id.unit }, 0,
            0);
    }
}

void
correlate (const struct execution *execution, struct binary *binary,
           struct profile *profile)
{
  /* A function's shape is known only when all its clones have been added.  */
  SCOPED (profile) draft = { 0 };
  add_source_points (&draft, binary, execution);
  add_recorded_text (&draft, binary_time (binary));
  memcpy (profile->totals, execution->totals, sizeof profile->totals);
  ARRAY_FOR_EACH (item, draft.functions)
    {
      const struct instance *from = *item;
      struct instance *to = profile_function (profile, &from->id,
                                              shape_of (from), from->compiler);
      instance_add (profile, to, from);
      function_note_run (to, from->first_run);
    }
  drop_unsampled_fingerprints (profile);
  list_unsampled_functions (binary, profile);
}
