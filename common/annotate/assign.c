/* Share out the instances of a profile among the functions of a unit.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/steps.h"

#include "common/util/base.h"

#include <math.h>

/* A part of an instance, and of all within it, that a function gets.  */
struct assignment
{
  struct function_counts *owner;
  const struct catalog_record *record;
  double portion;
};

struct assigner
{
  struct unit *unit;
  struct function_counts *first; /* Of the unit's functions.  */
  struct body_outline *outlines; /* For each of those, once it is needed.  */
  struct map functions;          /* By declaration.  */
  struct map owners;      /* By instance; null once a caller has taken it.  */
  struct map assignments; /* By owner and record.  */
};

static struct function_counts **
owner_of (struct assigner *assigner, const struct instance *instance)
{
  return (struct function_counts **)map_slot_pointer (&assigner->owners,
                                                      instance);
}

/* Return the assignment of RECORD to OWNER, adding one if need be.  */
static struct assignment *
assignment_of (struct assigner *assigner, struct function_counts *owner,
               const struct catalog_record *record)
{
  const void *key[] = { owner, record };
  void **slot = map_slot (&assigner->assignments, key, sizeof key);
  if (!*slot)
    {
      struct assignment *assignment = XNEW (struct assignment);
      *assignment = (struct assignment){ owner, record, 0 };
      arrput (assigner->unit->assignments, assignment);
      *slot = assignment;
    }
  return *slot;
}

static void
find_by_name (struct assigner *assigner, struct function_counts *function)
{
  const struct declaration *declaration = function->body->frames[0].function;
  *map_slot_pointer (&assigner->functions, declaration) = function;
  AUTO_ARRAY const struct catalog_record **found
      = catalog_find (&assigner->unit->catalog, declaration);
  ARRAY_FOR_EACH (record, found)
    {
      const struct instance *instance = (*record)->instance;
      struct function_counts **owner = owner_of (assigner, instance);
      /* The variants of a constructor share a key.  */
      if (!*owner || instance->id.name == declaration->id.name)
        *owner = function;
      if (instance == (*record)->function)
        function->status = FUNCTION_UNSAMPLED;
    }
}

/* Move to FUNCTION the share of TWIN's profile that CALLS of it make up.
   Return whether there is one.  */
static bool
take_share (struct assigner *assigner, struct function_counts *function,
            const struct identity *twin, double calls)
{
  struct catalog *catalog = &assigner->unit->catalog;
  const struct catalog_record *record = catalog_target_profile (catalog, twin);
  if (!record || calls <= 0)
    return false;
  double share
      = calls / fmax (instance_entries (catalog, record->instance), calls);
  struct assignment *assignment = assignment_of (assigner, function, record);
  assignment->portion = fmin (assignment->portion + share, 1);
  return true;
}

/* If CALL went to a twin of CALLEE, move its share of that twin's profile to
   CALLEE.  */
static void
take_from_twin (struct assigner *assigner, const struct match *match,
                const struct body_statement *call,
                struct function_counts *callee)
{
  struct catalog *catalog = match->catalog;
  struct position at = call->at;
  const char *name = match_twin_name (match, call->frame, at, call->callee);
  if (!name || !match_position (match, call->frame, &at))
    return;
  AUTO_ARRAY struct recorded_call *targets
      = calls_at (catalog, match->frames[call->frame].instance, at);
  ARRAY_FOR_EACH (target, targets)
    if (!target->inlined && target->callee.name == name)
      take_share (assigner, callee, &target->callee,
                  *match->portion * target->count);
}

/* Match OWNER with RECORD, and hand on what its inlined calls hold: one that
   is not inlined now gives its counts to the callee's own body.  */
static void
assign (struct assigner *assigner, struct function_counts *owner,
        const struct catalog_record *record, const double *portion)
{
  struct catalog *catalog = &assigner->unit->catalog;
  const struct body *body = owner->body;
  struct body_outline *outline = &assigner->outlines[owner - assigner->first];
  if (!outline->body)
    body_outline_init (outline, catalog, body);
  struct match match;
  match_init (&match, catalog, outline, record);
  match.portion = portion;
  struct recorded_call wrapped;
  if (match_is_wrapper (&match, &wrapped)
      && take_share (assigner, owner, &wrapped.callee,
                     *portion * wrapped.count))
    {
      match_deinit (&match);
      return;
    }
  arrput (owner->matches, match);

  SCOPED (map) taken = { 0 };
  for (size_t i = 1; i < body->n_frames; i++)
    if (match.frames[i].kind == MATCH_EXACT)
      {
        *owner_of (assigner, match.frames[i].instance) = NULL;
        *map_slot_pointer (&taken, match.frames[i].instance) = owner;
      }
  for (size_t i = 0; i < body->n_statements; i++)
    {
      const struct body_statement *call = &body->statements[i];
      if (!call->callee || match.frames[call->frame].kind != MATCH_EXACT)
        continue;
      struct function_counts *callee
          = map_find_pointer (&assigner->functions, call->callee);
      if (!callee)
        continue;
      take_from_twin (assigner, &match, call, callee);
      const struct instance *inlined
          = match_call (&match, call->frame, call->at, call->callee);
      if (!inlined || map_find_pointer (&taken, inlined))
        continue;
      *map_slot_pointer (&taken, inlined) = callee;
      *owner_of (assigner, inlined) = NULL;
      const struct catalog_record *inner
          = catalog_record_of (catalog, inlined);
      if (inner->weight > 0)
        assign (assigner, callee, inner, portion);
    }
}

/* Take PORTION off the assignments in BY_NAME of INSTANCE, or if it has none,
   of the calls within it.  */
static void
withdraw (const struct map *by_name, const struct catalog *catalog,
          const struct instance *instance, double portion)
{
  struct assignment *namesake
      = map_find_pointer (by_name, catalog_record_of (catalog, instance));
  if (namesake)
    namesake->portion = fmax (namesake->portion - portion, 0);
  else
    ARRAY_FOR_EACH (inlined, instance->inlined)
      withdraw (by_name, catalog, *inlined, portion);
}

void
assign_instances (struct unit *unit, struct function_counts *functions,
                  size_t n)
{
  struct catalog *catalog = &unit->catalog;
  AUTO_FREE struct body_outline *outlines = XCNEWVEC (struct body_outline, n);
  struct assigner assigner = { unit, functions, .outlines = outlines };
  for (size_t i = 0; i < n; i++)
    catalog_load (catalog, functions[i].body->frames[0].function);
  for (size_t i = 0; i < n; i++)
    find_by_name (&assigner, &functions[i]);

  /* Matching adds to both arrays, so they move.  */
  SCOPED (map) by_name = { 0 };
  for (size_t i = 0; i < arrlenu (catalog->records); i++)
    {
      const struct catalog_record *record = catalog->records[i];
      struct function_counts *owner = *owner_of (&assigner, record->instance);
      if (!owner || record->weight == 0)
        continue;
      struct assignment *assignment = assignment_of (&assigner, owner, record);
      assignment->portion = 1;
      *map_slot_pointer (&by_name, record) = assignment;
      assign (&assigner, owner, record, &assignment->portion);
    }
  for (size_t i = 0; i < arrlenu (unit->assignments); i++)
    {
      struct assignment *assignment = unit->assignments[i];
      if (assignment == map_find_pointer (&by_name, assignment->record))
        continue;
      assign (&assigner, assignment->owner, assignment->record,
              &assignment->portion);
      withdraw (&by_name, catalog, assignment->record->instance,
                assignment->portion);
    }
  for (size_t i = 0; i < n; i++)
    body_outline_deinit (&outlines[i]);
  map_deinit (&assigner.functions);
  map_deinit (&assigner.owners);
  map_deinit (&assigner.assignments);
}
