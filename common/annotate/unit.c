/* Simple questions about the profile of one translation unit.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/unit.h"

#include "common/profile/name.h"
#include "common/util/base.h"
#include "common/util/params.h"

#include <libiberty/hashtab.h>
#include <math.h>

void
unit_deinit (struct unit *unit)
{
  arrfree (unit->definitions);
  ARRAY_FREE_ALL (unit->assignments);
  catalog_deinit (&unit->catalog);
}

void
unit_note_definition (struct unit *unit, const struct declaration *function)
{
  arrput (unit->definitions, function);
}

double
count_per_sample (const struct unit *unit)
{
  double finest = INFINITY;
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    {
      const struct evidence_total *total
          = &unit->catalog.reader.profile.totals[kind];
      double per_sample
          = total->samples && total->scale_sum
                ? (double)total->scale_sum / (double)total->samples
                : (double)total->scale;
      if (kind == EVIDENCE_TIMER)
        per_sample *= (double)TIMER_COUNT_UNIT / params.typical_block_cost;
      if (per_sample > 0)
        finest = fmin (finest, per_sample);
    }
  return isinf (finest) ? 1 : fmax (finest, 1);
}

bool
unit_has_samples (struct unit *unit, const struct declaration *function)
{
  AUTO_ARRAY const struct catalog_record **found
      = catalog_find (&unit->catalog, function);
  ARRAY_FOR_EACH (record, found)
    if ((*record)->weight > 0)
      return true;
  return false;
}

bool
unit_has_use_for (struct unit *unit, const struct declaration *function)
{
  if (!unit->favors_size)
    return unit_has_samples (unit, function);
  AUTO_ARRAY const struct catalog_record **found
      = catalog_find (&unit->catalog, function);
  return found != NULL;
}

double
unit_entries (struct unit *unit, const struct declaration *function)
{
  const struct catalog_record *own
      = catalog_own_profile (&unit->catalog, function);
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
