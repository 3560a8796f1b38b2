/* Which profile this is, and where it came from.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/profile/provenance.h"

#include "common/profile/contexts.h"
#include "common/util/base.h"

#include <libiberty/hashtab.h>

#define MAX_STAMPED_ORIGINS 4

uint64_t
id_add_bytes (uint64_t id, const void *bytes, size_t size)
{
  const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  return (id ^ iterative_hash (bytes, size, id >> 32)) * golden_ratio + 1;
}

#define ADD_NUMBERS(id, ...)                                                  \
  id_add_bytes (id, (const uint64_t[]){ __VA_ARGS__ },                        \
                sizeof ((const uint64_t[]){ __VA_ARGS__ }))

static uint64_t
add_text (uint64_t id, const char *text)
{
  return id_add_bytes (id, text ? text : "", text ? strlen (text) : 0);
}

static uint64_t
add_counts (uint64_t id, struct position at, uint64_t kind,
            const struct counts *counts)
{
  return ADD_NUMBERS (id, at.line, at.column, at.discriminator, kind,
                      counts->of[EVIDENCE_BRANCH], counts->of[EVIDENCE_TIMER]);
}

static uint64_t
add_instance (uint64_t id, const struct instance *instance)
{
  const struct identity *own = &instance->id;
  id = add_text (add_text (add_text (id, own->name), own->unit), own->source);
  id = add_text (id, instance->fingerprint);
  id = add_counts (id, instance->call, instance->kind, &instance->entry);
  id = ADD_NUMBERS (id, own->line, instance->checksum, instance->digest,
                    instance->shape, instance->compiler, instance->first_run,
                    arrlenu (instance->inlined));
  ARRAY_FOR_EACH (point, instance->points)
    {
      id = add_counts (id, point->at, point->kind, &point->counts);
      ARRAY_FOR_EACH (target, point->targets)
        id = add_counts (add_text (add_text (id, target->name), target->unit),
                         point->at, 0, &target->counts);
    }
  ARRAY_FOR_EACH (item, instance->values)
    id = add_counts (ADD_NUMBERS (id, item->value), item->at, item->kind,
                     &item->counts);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    id = add_instance (id, *inlined);
  return id;
}

uint64_t
profile_hash (const struct profile *profile)
{
  uint64_t id = 0;
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    {
      const struct evidence_total *total = &profile->totals[kind];
      id = ADD_NUMBERS (id, total->samples, total->events, total->scale,
                        total->scale_sum);
    }
  ARRAY_FOR_EACH (origin, profile->origins)
    {
      id = add_text (add_text (id, origin->binary), origin->build_id);
      id = add_text (add_text (id, origin->method), origin->label);
      id = ADD_NUMBERS (id, origin->samples);
    }
  ARRAY_FOR_EACH (function, profile->functions)
    id = add_instance (id, *function);
  return id;
}

uint64_t
profile_id (const struct profile *profile)
{
  if (profile->stored_id)
    return profile->stored_id;
  SCOPED (profile) chosen = { 0 };
  return profile_hash (profile_with_chosen_contexts (profile, &chosen));
}

void
profile_set_label (struct profile *profile, const char *label)
{
  AUTO_ARRAY struct profile_origin *origins = profile->origins;
  profile->origins = NULL;
  if (!origins && *label)
    arrput (origins, (struct profile_origin){ 0 });
  ARRAY_FOR_EACH (origin, origins)
    {
      origin->label = label;
      profile_add_origin (profile, *origin);
    }
}

/* Append to *TEXT, which may be null, PART between BEFORE and AFTER.  */
static void
append_part (char **text, const char *before, const char *part,
             const char *after)
{
  if (part)
    *text = reconcat (*text, *text ? *text : "", *text ? ", " : "", before,
                      part, after, NULL);
}

char *
origin_describe (const struct profile_origin *origin)
{
  AUTO_FREE char *text = NULL;
  AUTO_FREE char *samples
      = origin->samples ? xasprintf ("%" PRIu64, origin->samples) : NULL;
  append_part (&text, "\"", origin->label, "\"");
  append_part (&text, "", origin->binary, "");
  append_part (&text, "build id ", origin->build_id, "");
  append_part (&text, "method ", origin->method, "");
  append_part (&text, "", samples, " samples");
  return printable (text ? text : "unknown");
}

char *
profile_stamp (const struct profile *profile)
{
  char *text = xasprintf ("%" PRI_PROFILE_ID "\n", profile_id (profile));
  size_t n = arrlenu (profile->origins);
  for (size_t i = 0; i < n && i <= MAX_STAMPED_ORIGINS; i++)
    {
      AUTO_FREE char *line = i < MAX_STAMPED_ORIGINS
                                 ? origin_describe (&profile->origins[i])
                                 : xasprintf ("and %zu more", n - i);
      text = reconcat (text, text, line, "\n", NULL);
    }
  return text;
}
