/* How a unit matched its profile, in JSON.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/claims.h"

#include "common/util/base.h"
#include "common/util/json.h"

#include <libiberty/hashtab.h>
#include <math.h>

static json_t *
rounded (double count)
{
  return json_from_count (count < 0x1p64 ? (uint64_t)round (count)
                                         : UINT64_MAX);
}

static json_t *
weight_to_json (struct weight weight)
{
  return json_pack ("{so so so}", "exact", rounded (weight.exact), "recovered",
                    rounded (weight.recovered), "lost", rounded (weight.lost));
}

/* Return a name for the instance of RECORD that is the same in every unit:
   the hash and the weight of its function, and its place there.  */
static json_t *
instance_name (const struct catalog *catalog,
               const struct catalog_record *record)
{
  const struct instance *function = record->function;
  const struct catalog_record *holder = catalog_record_of (catalog, function);
  const struct identity *id = &function->id;
  AUTO_FREE char *text
      = xasprintf ("%s\n%s\n%s\n%" PRIu32 " %" PRIu64 " %" PRIu32, id->name,
                   id->unit ? id->unit : "", id->source ? id->source : "",
                   id->line, function->shape, function->compiler);
  return json_sprintf ("%08x-%.0f-%zu", htab_hash_string (text),
                       holder->weight, record->rank - holder->rank);
}

static json_t *
claims_to_json (const struct catalog *catalog, const struct claim *claims)
{
  json_t *list = json_array ();
  ARRAY_FOR_EACH (claim, claims)
    json_array_append_new (list,
                           json_pack ("{so sb so}", "instance",
                                      instance_name (catalog, claim->record),
                                      "presumed", claim->is_presumed, "weight",
                                      weight_to_json (claim->weight)));
  return list;
}

static json_t *
function_to_json (const struct identity *id, const char *status)
{
  return json_pack ("{so so so ss}", "name", json_from_text (id->name),
                    "source", json_from_text (id->source), "line",
                    json_from_count (id->line), "status", status);
}

static json_t *
list_functions (struct claimant *claimant,
                const struct function_counts *functions, size_t n)
{
  json_t *list = json_array ();
  for (size_t i = 0; i < n; i++)
    {
      const struct function_counts *function = &functions[i];
      AUTO_ARRAY struct claim *claims = claim_matched (claimant, function);
      json_t *object
          = function_to_json (&function->body->frames[0].function->id,
                              function_status_names[function->status]);
      json_object_set_new (object, "entry",
                           rounded (entry_count (&function->flow)));
      json_object_set_new (object, "weight",
                           weight_to_json (function->weight));
      json_object_set_new (object, "claims",
                           claims_to_json (&claimant->unit->catalog, claims));
      json_array_append_new (list, object);
    }
  return list;
}

/* Append the function ID to LIST if it has CLAIMS, and free those.  */
static void
list_other (json_t *list, const struct catalog *catalog,
            const struct identity *id, const char *status,
            struct claim *claims)
{
  if (!claims)
    return;
  json_t *object = function_to_json (id, status);
  json_object_set_new (object, "claims", claims_to_json (catalog, claims));
  json_array_append_new (list, object);
  arrfree (claims);
}

static json_t *
list_others (struct claimant *claimant)
{
  const struct catalog *catalog = &claimant->unit->catalog;
  json_t *list = json_array ();
  ARRAY_FOR_EACH (function, claimant->unit->definitions)
    list_other (list, catalog, &(*function)->id, "bodiless",
                claim_bodiless (claimant, *function));
  ARRAY_FOR_EACH (record, catalog->records)
    list_other (list, catalog, &(*record)->instance->id, "unused",
                claim_unused (claimant, *record));
  return list;
}

static size_t
count_unverified (const struct function_counts *functions, size_t n)
{
  size_t count = 0;
  for (size_t i = 0; i < n; i++)
    count
        += functions[i].flow.blocks && function_is_unverified (&functions[i]);
  return count;
}

json_t *
unit_summary (struct unit *unit, const struct function_counts *functions,
              size_t n, const char *path, const char *profile)
{
  SCOPED (claimant) claimant;
  claimant_init (&claimant, unit);
  json_t *summary = json_pack (
      "{si so so so so}", "version", 1, "unit", json_from_text (path),
      "profile", json_from_text (profile), "profile_weight",
      json_from_count (unit->catalog.reader.summary.total), "weight",
      weight_to_json (total_weight (functions, n)));
  json_object_set_new (summary, "unverified",
                       json_from_count (count_unverified (functions, n)));
  json_object_set_new (summary, "functions",
                       list_functions (&claimant, functions, n));
  json_object_set_new (summary, "others", list_others (&claimant));
  return summary;
}
