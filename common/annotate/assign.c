/* Share out the instances of a profile among the functions of a unit.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/unit-private.h"

#include "common/util/base.h"

#include <math.h>

/* A part of an instance, and of all within it, that a function gets.  */
struct grant
{
  struct function_counts *owner;
  const struct listing *listing;
  double portion;
};

struct allotment
{
  struct unit *unit;
  struct map functions; /* By declaration.  */
  struct map owners;    /* By instance; null once a caller has taken it.  */
  struct map grants;    /* By owner and listing.  */
};

static struct function_counts **
owner_of (struct allotment *allotment, const struct instance *instance)
{
  return (struct function_counts **)map_slot_pointer (&allotment->owners,
                                                      instance);
}

/* Return the grant of LISTING to OWNER, adding an empty one if need be.  */
static struct grant *
grant_of (struct allotment *allotment, struct function_counts *owner,
          const struct listing *listing)
{
  const void *key[] = { owner, listing };
  void **slot = map_slot (&allotment->grants, key, sizeof key);
  if (!*slot)
    {
      struct grant *grant = XNEW (struct grant);
      *grant = (struct grant){ owner, listing, 0 };
      arrput (allotment->unit->grants, grant);
      *slot = grant;
    }
  return *slot;
}

static void
claim_by_name (struct allotment *allotment, struct function_counts *function)
{
  const struct declaration *declaration = function->body->frames[0].function;
  *map_slot_pointer (&allotment->functions, declaration) = function;
  AUTO_ARRAY const struct listing **found
      = catalog_find (&allotment->unit->catalog, declaration);
  ARRAY_FOR_EACH (listing, found)
    {
      const struct instance *instance = (*listing)->instance;
      struct function_counts **owner = owner_of (allotment, instance);
      /* The variants of a constructor share a key.  */
      if (!*owner || instance->id.name == declaration->id.name)
        *owner = function;
      if (instance == (*listing)->function)
        function->status = FUNCTION_UNSAMPLED;
    }
}

/* If CALL went to a twin of CALLEE, move its share of that twin's profile to
   CALLEE.  */
static void
take_from_twin (struct allotment *allotment, const struct match *match,
                const struct body_statement *call,
                struct function_counts *callee)
{
  struct catalog *catalog = match->catalog;
  struct position at = call->at;
  const char *name = match_stand_in (match, call->frame, at, call->callee);
  if (!name || !match_position (match, call->frame, &at))
    return;
  struct point_span span = points_at (match->frames[call->frame].instance, at);
  for (const struct point *point = span.begin; point != span.end; point++)
    ARRAY_FOR_EACH (target, point->targets)
      {
        const struct listing *twin
            = target->name == name ? catalog_target_profile (catalog, target)
                                   : NULL;
        double calls
            = *match->portion * catalog_executions (catalog, &target->counts);
        if (!twin || calls <= 0)
          continue;
        double share
            = calls / fmax (instance_entries (catalog, twin->instance), calls);
        struct grant *grant = grant_of (allotment, callee, twin);
        grant->portion = fmin (grant->portion + share, 1);
      }
}

/* Match OWNER with LISTING, and hand on what its inlined calls hold: one that
   is not inlined now gives its counts to the callee's own body.  */
static void
give (struct allotment *allotment, struct function_counts *owner,
      const struct listing *listing, const double *portion)
{
  struct catalog *catalog = &allotment->unit->catalog;
  const struct body *body = owner->body;
  struct match match;
  match_init (&match, catalog, body, listing);
  match.portion = portion;
  arrput (owner->matches, match);

  SCOPED (map) taken = { 0 };
  for (size_t i = 1; i < body->n_frames; i++)
    if (match.frames[i].kind == MATCH_EXACT)
      {
        *owner_of (allotment, match.frames[i].instance) = NULL;
        *map_slot_pointer (&taken, match.frames[i].instance) = owner;
      }
  for (size_t i = 0; i < body->n_statements; i++)
    {
      const struct body_statement *call = &body->statements[i];
      if (!call->callee || match.frames[call->frame].kind != MATCH_EXACT)
        continue;
      struct function_counts *callee
          = map_find_pointer (&allotment->functions, call->callee);
      if (!callee)
        continue;
      take_from_twin (allotment, &match, call, callee);
      const struct instance *inlined
          = match_call (&match, call->frame, call->at, call->callee);
      if (!inlined || map_find_pointer (&taken, inlined))
        continue;
      *map_slot_pointer (&taken, inlined) = callee;
      *owner_of (allotment, inlined) = NULL;
      const struct listing *inner = catalog_listing (catalog, inlined);
      if (inner->weight > 0)
        give (allotment, callee, inner, portion);
    }
}

/* Take PORTION off the grants in BY_NAME of INSTANCE, or if it has none, of
   the calls within it.  */
static void
withdraw (const struct map *by_name, const struct catalog *catalog,
          const struct instance *instance, double portion)
{
  struct grant *namesake
      = map_find_pointer (by_name, catalog_listing (catalog, instance));
  if (namesake)
    namesake->portion = fmax (namesake->portion - portion, 0);
  else
    ARRAY_FOR_EACH (inlined, instance->inlined)
      withdraw (by_name, catalog, *inlined, portion);
}

void
allot_profile (struct unit *unit, struct function_counts *functions, size_t n)
{
  struct catalog *catalog = &unit->catalog;
  struct allotment allotment = { .unit = unit };
  for (size_t i = 0; i < n; i++)
    catalog_load (catalog, functions[i].body->frames[0].function);
  for (size_t i = 0; i < n; i++)
    claim_by_name (&allotment, &functions[i]);

  /* Matching adds to both arrays, so they move.  */
  SCOPED (map) by_name = { 0 };
  for (size_t i = 0; i < arrlenu (catalog->listings); i++)
    {
      const struct listing *listing = catalog->listings[i];
      struct function_counts *owner
          = *owner_of (&allotment, listing->instance);
      if (!owner || listing->weight == 0)
        continue;
      struct grant *grant = grant_of (&allotment, owner, listing);
      grant->portion = 1;
      *map_slot_pointer (&by_name, listing) = grant;
      give (&allotment, owner, listing, &grant->portion);
    }
  for (size_t i = 0; i < arrlenu (unit->grants); i++)
    {
      struct grant *grant = unit->grants[i];
      if (grant == map_find_pointer (&by_name, grant->listing))
        continue;
      give (&allotment, grant->owner, grant->listing, &grant->portion);
      withdraw (&by_name, catalog, grant->listing->instance, grant->portion);
    }
  map_deinit (&allotment.functions);
  map_deinit (&allotment.owners);
  map_deinit (&allotment.grants);
}
