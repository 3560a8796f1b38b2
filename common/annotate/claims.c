/* The instances of a profile that a unit answers for.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/claims.h"

#include "common/util/base.h"

static void
add_keys (struct map *set, const struct declaration *function)
{
  *map_slot_string (set, function->key) = set;
  *map_slot_string (set, function->plain_key) = set;
}

void
claimant_init (struct claimant *claimant, struct unit *unit)
{
  *claimant = (struct claimant){ .unit = unit };
  ARRAY_FOR_EACH (function, unit->catalog.declarations)
    add_keys (&claimant->declared, *function);
  ARRAY_FOR_EACH (function, unit->definitions)
    add_keys (&claimant->defined, *function);
}

void
claimant_deinit (struct claimant *claimant)
{
  map_deinit (&claimant->defined);
  map_deinit (&claimant->declared);
  map_deinit (&claimant->claimed);
}

static bool
is_claimed (const struct claimant *claimant,
            const struct catalog_record *record)
{
  return map_find_pointer (&claimant->claimed, record) != NULL;
}

static void
add_claim (struct claimant *claimant, struct claim **claims,
           struct claim claim)
{
  *map_slot_pointer (&claimant->claimed, claim.record) = claimant;
  if (claim.weight.exact + claim.weight.recovered + claim.weight.lost > 0)
    arrput (*claims, claim);
}

/* Claim INSTANCE and all within it, though no code was matched with them.
   Unless they are GONE, GCC may just have optimized them away.  */
static void
presume (struct claimant *claimant, struct claim **claims,
         const struct instance *instance, bool gone)
{
  const struct catalog *catalog = &claimant->unit->catalog;
  const struct catalog_record *record = catalog_record_of (catalog, instance);
  if (is_claimed (claimant, record))
    return;
  if (!gone && !map_find_string (&claimant->defined, record->key))
    {
      /* The recorded link took it from another unit.  */
      if (map_find_string (&claimant->declared, record->key))
        return;
      gone = true;
    }
  struct claim claim = { .record = record, .is_presumed = true };
  *(gone ? &claim.weight.lost : &claim.weight.exact) = record->own_weight;
  add_claim (claimant, claims, claim);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    presume (claimant, claims, *inlined, gone);
}

static bool
leads_instance (const struct match *match, uint32_t frame)
{
  return match->frames[frame].instance && match->frames[frame].leader == frame;
}

static void
claim_frames (struct claimant *claimant, struct claim **claims,
              const struct match *match)
{
  SCOPED (map) lines = { 0 };
  find_lines (&lines, match);
  for (uint32_t i = 0; i < match->body->n_frames; i++)
    if (leads_instance (match, i))
      add_claim (claimant, claims,
                 (struct claim){ catalog_record_of (match->catalog,
                                                    match->frames[i].instance),
                                 weigh_points (match, i, &lines), false });
  for (uint32_t i = 0; i < match->body->n_frames; i++)
    if (leads_instance (match, i))
      ARRAY_FOR_EACH (inlined, match->frames[i].instance->inlined)
        presume (claimant, claims, *inlined,
                 call_is_gone (match, i, &lines, *inlined));
}

struct claim *
claim_matched (struct claimant *claimant,
               const struct function_counts *function)
{
  struct claim *claims = NULL;
  ARRAY_FOR_EACH (match, function->matches)
    claim_frames (claimant, &claims, match);
  return claims;
}

struct claim *
claim_bodiless (struct claimant *claimant, const struct declaration *function)
{
  struct claim *claims = NULL;
  AUTO_ARRAY const struct catalog_record **own
      = catalog_own_profiles (&claimant->unit->catalog, function);
  ARRAY_FOR_EACH (record, own)
    presume (claimant, &claims, (*record)->instance, false);
  return claims;
}

struct claim *
claim_unused (struct claimant *claimant, const struct catalog_record *function)
{
  const struct identity *id = &function->instance->id;
  struct claim *claims = NULL;
  if (function->instance == function->function
      && catalog_is_own_unit (&claimant->unit->catalog,
                              id->unit ? id->unit : id->source))
    presume (claimant, &claims, function->instance, true);
  return claims;
}
