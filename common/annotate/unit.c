/* Open a profile for one translation unit, and name its functions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/unit-private.h"

#include "common/profile/name.h"
#include "common/util/base.h"

#include <libiberty/hashtab.h>
#include <math.h>

/* What a short block costs, in cycles.  */
#define TYPICAL_BLOCK_COST 2

struct error *
unit_open (const char *profile, const char *path, uint32_t compiler,
           struct unit **result)
{
  struct unit *unit = XCNEW (struct unit);
  struct error *err = catalog_init (&unit->catalog, profile, path, compiler);
  if (err)
    unit_close (unit);
  *result = err ? NULL : unit;
  return err;
}

void
unit_close (struct unit *unit)
{
  ARRAY_FREE_ALL (unit->declarations);
  arrfree (unit->definitions);
  ARRAY_FREE_ALL (unit->grants);
  verifier_deinit (&unit->verifier);
  catalog_deinit (&unit->catalog);
  free (unit);
}

const struct error *
unit_error (const struct unit *unit)
{
  return unit->catalog.error;
}

double
unit_max_count (const struct unit *unit)
{
  return (double)unit->catalog.reader.summary.max_count;
}

double
unit_total_count (const struct unit *unit)
{
  return (double)unit->catalog.reader.summary.total;
}

void
unit_forgo_recovery (struct unit *unit)
{
  unit->catalog.no_recovery = true;
}

void
unit_favor_size (struct unit *unit)
{
  unit->favors_size = true;
}

bool
unit_has_probes (const struct unit *unit)
{
  return unit->catalog.reader.summary.n_probes > 0;
}

double
unit_grain (const struct unit *unit)
{
  double finest = INFINITY;
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    {
      const struct evidence_total *total
          = &unit->catalog.reader.profile.totals[kind];
      double grain = total->samples && total->scale_sum
                         ? (double)total->scale_sum / (double)total->samples
                         : (double)total->scale;
      if (kind == EVIDENCE_TIMER)
        grain *= (double)TIMER_COUNT_UNIT / TYPICAL_BLOCK_COST;
      if (grain > 0)
        finest = fmin (finest, grain);
    }
  return isinf (finest) ? 1 : fmax (finest, 1);
}

const struct declaration *
unit_declare (struct unit *unit, const char *symbol, const char *plain_name,
              bool is_local, const char *source, uint32_t line)
{
  struct catalog *catalog = &unit->catalog;
  struct map *strings = &catalog->reader.profile.strings;
  AUTO_FREE char *canonical = name_canonical (symbol ? symbol : plain_name);
  const char *name = map_intern (strings, canonical);

  struct declaration *function = XNEW (struct declaration);
  *function = (struct declaration){
    .id = { name, is_local ? catalog->unit : NULL,
            map_intern (strings, source), line },
    .key = catalog_key (catalog, name),
    .plain_key = catalog_key (catalog, map_intern (strings, plain_name)),
  };
  arrput (unit->declarations, function);
  return function;
}

void
unit_note_definition (struct unit *unit, const struct declaration *function)
{
  arrput (unit->definitions, function);
}

bool
unit_has_samples (struct unit *unit, const struct declaration *function)
{
  AUTO_ARRAY const struct listing **found
      = catalog_find (&unit->catalog, function);
  ARRAY_FOR_EACH (listing, found)
    if ((*listing)->weight > 0)
      return true;
  return false;
}

bool
unit_has_use_for (struct unit *unit, const struct declaration *function)
{
  if (!unit->favors_size)
    return unit_has_samples (unit, function);
  AUTO_ARRAY const struct listing **found
      = catalog_find (&unit->catalog, function);
  return found != NULL;
}

double
unit_entries (struct unit *unit, const struct declaration *function)
{
  const struct listing *own = catalog_own_profile (&unit->catalog, function);
  return own ? instance_entries (&unit->catalog, own->instance) : 0;
}

uint32_t
function_number (const struct identity *id)
{
  AUTO_FREE char *key = name_lookup_key (id->name);
  hashval_t hash = htab_hash_string (key);
  if (id->unit)
    hash += 31 * htab_hash_string (lbasename (id->unit));
  return hash % INT32_MAX + 1;
}
