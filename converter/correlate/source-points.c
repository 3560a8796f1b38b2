/* Turn the counts of machine functions into points of the profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/correlate/source-points.h"

#include "common/profile/name.h"
#include "common/util/base.h"
#include "converter/binary/machine/conditions.h"
#include "converter/correlate/source-counts.h"
#include "converter/correlate/source-entries.h"

/* The instance that gets the counts of a scope.  */
struct scope_owner
{
  enum
  {
    OWNER_SELF,   /* The function, or an ordinary inlined call.  */
    OWNER_PARENT, /* A split-off tail that was inlined back into its head.  */
    OWNER_CALLEE  /* The inlined head of a split function: it counts as a call,
                    and joins its tail.  */
  } kind;
  struct instance *instance;
  bool has_entry_marker;
  struct counts entry;
};

/* What places the counts of one function in the profile.  */
struct placer
{
  struct profile *profile;
  struct binary *binary;
  const struct executed_function *function;
  const struct source_map *map;
  struct scope_owner *owners;   /* One for each scope.  */
  const struct identity *split; /* The split functions, as an stb array.  */
  struct map *partly_marked;    /* A set of the instances of those.  */
  size_t depth; /* How many instances may lie around that of the function.  */
};

bool
symbol_is_split_tail (const struct symbol *symbol)
{
  return !symbol->hot_part && name_is_fragment (symbol->name);
}

/* An inlined C++ function with internal linkage has only its plain name, so
   go by the place of definition unless both names are mangled.  */
static bool
is_same_function (const struct identity *a, const struct identity *b)
{
  if (a->line != b->line || a->source != b->source || a->unit != b->unit)
    return false;
  return strcmp (a->name, b->name) == 0
         || (a->unit && (a->name[0] == '_') != (b->name[0] == '_'));
}

/* Return the split function that ID is, or null.  */
static const struct identity *
find_split (const struct placer *placer, const struct identity *id)
{
  ARRAY_FOR_EACH (split, placer->split)
    if (is_same_function (split, id))
      return split;
  return NULL;
}

/* Return the instance for the function of PLACER.  The markers of a function
   do not count the runs of a clone that has none, so that stays apart, unless
   it is only a part.  */
static struct instance *
draft_function (const struct placer *placer)
{
  const struct source_map *map = placer->map;
  const struct identity *id = &map->scopes[0].id;
  return profile_function (placer->profile, id,
                           !map->has_markers && !find_split (placer, id),
                           map->compiler);
}

static struct position
position_of_call (const struct placer *placer,
                  const struct source_scope *scope)
{
  struct source_row call = { .file = scope->call_file,
                             .line = scope->call_line,
                             .column = scope->call_column,
                             .discriminator = scope->call_discriminator };
  return source_position (placer->map, scope->parent, &call);
}

/* The call from a head to its tail has the position of the function.  */
static bool
is_inlined_tail (const struct source_map *map,
                 const struct source_scope *scope)
{
  const struct source_scope *parent = &map->scopes[scope->parent];
  return is_same_function (&scope->id, &parent->id)
         && (scope->call_line == 0
             || (scope->call_line == parent->id.line
                 && scope->call_column == parent->column));
}

static void
find_owners (struct placer *placer)
{
  const struct source_map *map = placer->map;
  struct scope_owner *owners = placer->owners;
  size_t n_scopes = arrlenu (map->scopes);
  AUTO_FREE bool *is_whole = XCNEWVEC (bool, n_scopes);
  for (size_t i = 1; i < n_scopes; i++)
    if (is_inlined_tail (map, &map->scopes[i]))
      {
        owners[i].kind = OWNER_PARENT;
        is_whole[i] = is_whole[map->scopes[i].parent] = true;
      }

  for (size_t i = 1; i < n_scopes; i++)
    {
      const struct source_scope *scope = &map->scopes[i];
      struct instance *parent = owners[scope->parent].instance;
      const struct identity *split = find_split (placer, &scope->id);
      if (split && !is_whole[i])
        owners[i] = (struct scope_owner){ .kind = OWNER_CALLEE,
                                          .instance = profile_function (
                                              placer->profile, split, 0,
                                              map->compiler) };
      if (owners[i].kind == OWNER_PARENT)
        owners[i].instance = parent;
      else if (owners[i].kind == OWNER_SELF)
        owners[i].instance
            = instance_inlined (placer->profile, parent,
                                position_of_call (placer, scope), &scope->id);
    }
}

static struct point *
point_in (const struct placer *placer, uint32_t scope, struct position at,
          enum point_kind kind)
{
  return instance_point (placer->owners[scope].instance, at, kind);
}

/* Add those of the stb array MARKERS that begin no statement.  */
static void
add_entries_and_probes (struct placer *placer, const struct marker *markers)
{
  ARRAY_FOR_EACH (marker, markers)
    {
      struct scope_owner *owner = &placer->owners[marker->scope];
      if (marker->is_entry)
        {
          owner->has_entry_marker = true;
          counts_add (&owner->entry, &marker->counts);
        }
      else if (marker->checksum)
        {
          struct position at = { .discriminator = marker->row->line };
          owner->instance->checksum = marker->checksum;
          counts_add (
              &instance_point (owner->instance, at, POINT_PROBE)->counts,
              &marker->counts);
        }
    }
}

/* Note the split functions that get some of the stb array COUNTS from a copy
   without MARKERS.  */
static void
note_unmarked_parts (const struct placer *placer, const struct marker *markers,
                     const struct source_count *counts)
{
  AUTO_FREE bool *is_marked = XCNEWVEC (bool, arrlenu (placer->map->scopes));
  ARRAY_FOR_EACH (marker, markers)
    is_marked[marker->scope] |= !marker->is_entry;
  ARRAY_FOR_EACH (count, counts)
    {
      const struct scope_owner *owner = &placer->owners[count->scope];
      if (!is_marked[count->scope] && count->kind == POINT_TEST
          && counts_are_nonzero (&count->counts)
          && (owner->kind == OWNER_CALLEE
              || (count->scope == 0
                  && find_split (placer, &owner->instance->id))))
        *map_slot_pointer (placer->partly_marked, owner->instance)
            = owner->instance;
    }
}

/* Remove the statements of INSTANCE, which count only some of its runs.  */
static void
drop_statements (struct instance *instance)
{
  size_t kept = 0;
  ARRAY_FOR_EACH (point, instance->points)
    if (point->kind != POINT_STATEMENT && point->kind != POINT_EXTRA_STATEMENT)
      instance->points[kept++] = *point;
  arrsetlen (instance->points, kept);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    drop_statements (*inlined);
}

static void
add_positions (struct placer *placer)
{
  AUTO_ARRAY struct marker *markers
      = find_markers (&placer->function->code, placer->map);
  AUTO_ARRAY struct source_count *counts = count_positions (
      placer->binary, placer->function, placer->map, markers);
  ARRAY_FOR_EACH (count, counts)
    counts_add (
        &point_in (placer, count->scope, count->at, count->kind)->counts,
        &count->counts);
  add_entries_and_probes (placer, markers);
  note_unmarked_parts (placer, markers, counts);
}

static void
add_entries (struct placer *placer)
{
  const struct executed_function *function = placer->function;
  if (!symbol_is_split_tail (function->code.symbol))
    counts_add (&placer->owners[0].instance->entry, &function->entry);
  function_note_run (placer->owners[0].instance, function->first_run);

  AUTO_FREE struct counts *unmarked = estimate_entries (function, placer->map);
  for (size_t i = 1; i < arrlenu (placer->map->scopes); i++)
    {
      const struct source_scope *scope = &placer->map->scopes[i];
      struct scope_owner *owner = &placer->owners[i];
      if (!owner->has_entry_marker)
        owner->entry = unmarked[i];
      if (owner->kind != OWNER_PARENT)
        counts_add (&owner->instance->entry, &owner->entry);
      if (owner->kind != OWNER_CALLEE)
        continue;
      const struct identity *callee = &owner->instance->id;
      struct point *call = point_in (
          placer, scope->parent, position_of_call (placer, scope), POINT_CODE);
      counts_add (&call->counts, &owner->entry);
      /* A margin would mark the target as guessed.  */
      struct counts direct = owner->entry;
      direct.margin = 0;
      counts_add (
          &point_target (placer->profile, call, callee->name, callee->unit)
               ->counts,
          &direct);
    }
}

/* Set *SCOPE and *AT for CALL.  Return false if it has no position.  */
static bool
locate_call (const struct placer *placer, const struct executed_call *call,
             uint32_t *scope, struct position *at)
{
  return locate_instruction (
      placer->map, &placer->function->code.instructions[call->instruction],
      scope, at);
}

static void
add_calls (struct placer *placer)
{
  ARRAY_FOR_EACH (call, placer->function->calls)
    {
      uint32_t scope;
      struct position at;
      if (symbol_is_split_tail (call->callee)
          || !locate_call (placer, call, &scope, &at))
        continue;
      AUTO_FREE char *name = name_canonical (call->callee->name);
      struct identity callee;
      if (!symbol_identity (placer->binary, call->callee, &callee))
        callee = (struct identity){ .name = name };
      struct point *point = point_in (placer, scope, at, POINT_CODE);
      counts_add (
          &point_target (placer->profile, point, callee.name, callee.unit)
               ->counts,
          &call->counts);
    }
}

/* A calling context gets its part of the values of each instruction.  */
static void
add_values (struct placer *placer)
{
  const struct executed_function *function = placer->function;
  const struct machine_function *code = &function->code;
  ARRAY_FOR_EACH (value, function->values)
    {
      uint32_t scope, block = machine_block_of (code, value->instruction);
      struct position at;
      struct counts part
          = { .of[EVIDENCE_BRANCH]
              = (unsigned __int128)value->count
                * function->blocks[block].of[EVIDENCE_BRANCH] / value->runs };
      if (part.of[EVIDENCE_BRANCH]
          && locate_instruction (placer->map,
                                 &code->instructions[value->instruction],
                                 &scope, &at))
        counts_add (&instance_value (placer->owners[scope].instance, at,
                                     value->kind, value->value)
                         ->counts,
                    &part);
    }
}

/* Count the ways that each conditional jump went.  */
static void
add_outcomes (struct placer *placer)
{
  const struct machine_function *code = &placer->function->code;
  ARRAY_FOR_EACH (edge, code->edges)
    {
      const struct counts *counts
          = &placer->function->edges[edge - code->edges];
      uint32_t scope, jump = block_last (&code->blocks[edge->src]);
      struct position at;
      if (!counts_are_nonzero (counts)
          || code->instructions[jump].control != CONTROL_CONDITIONAL
          || !locate_instruction (placer->map, &code->instructions[jump],
                                  &scope, &at))
        continue;
      uint32_t outcome = outcome_if_taken (placer->binary, code, jump);
      if (outcome != NO_OUTCOME)
        counts_add (&instance_value (
                         placer->owners[scope].instance, at, VALUE_OUTCOME,
                         edge->taken ? outcome : opposite_outcome (outcome))
                         ->counts,
                    counts);
    }
}

/* Return how many scopes lie around SCOPE of MAP.  */
static size_t
scope_depth (const struct source_map *map, uint32_t scope)
{
  size_t depth = 0;
  for (; scope != 0; scope = map->scopes[scope].parent)
    depth++;
  return depth;
}

/* Whether the scopes of MAP can be put within DEPTH instances.  */
static bool
fits_within (const struct source_map *map, size_t depth)
{
  for (uint32_t scope = 0; scope < arrlenu (map->scopes); scope++)
    if (depth + scope_depth (map, scope) >= PROFILE_MAX_DEPTH)
      return false;
  return true;
}

/* Return the instance for the calling context of CALL, which CALLEE places.
   One that has no place in CALLER gets null, and joins the base profile.  */
static struct instance *
context_instance (const struct placer *caller,
                  const struct executed_call *call, struct placer *callee)
{
  uint32_t scope;
  struct position at;
  if (!locate_call (caller, call, &scope, &at))
    return NULL;
  size_t depth = caller->depth + scope_depth (caller->map, scope) + 1;
  if (!fits_within (callee->map, depth))
    return NULL;
  callee->depth = depth;
  return instance_callee (caller->profile, caller->owners[scope].instance, at,
                          &callee->map->scopes[0].id, call->context_kind);
}

/* Add FUNCTION, which is the calling context of CALL in OUTER.  If CALL is
   null, OUTER only gives what all functions share.  */
static void
add_function (const struct placer *outer, const struct executed_call *call,
              const struct executed_function *function)
{
  SCOPED (source_map) map = { 0 };
  if (!source_map_init (&map, outer->binary, function->code.symbol))
    return;
  place_artificial_scopes (&function->code, &map);
  AUTO_FREE struct scope_owner *owners
      = XCNEWVEC (struct scope_owner, arrlenu (map.scopes));
  struct placer placer = { .profile = outer->profile,
                           .binary = outer->binary,
                           .function = function,
                           .map = &map,
                           .owners = owners,
                           .split = outer->split,
                           .partly_marked = outer->partly_marked };
  if (call)
    owners[0].instance = context_instance (outer, call, &placer);
  if (!owners[0].instance)
    owners[0].instance = draft_function (&placer);
  find_owners (&placer);
  add_positions (&placer);
  add_entries (&placer);
  add_calls (&placer);
  add_values (&placer);
  add_outcomes (&placer);
  ARRAY_FOR_EACH (inner, function->calls)
    if (inner->context)
      add_function (&placer, inner, inner->context);
}

/* Append to *SPLIT the function whose tail SYMBOL is, if it is one and is not
   yet in SEEN.  */
static void
note_split (struct identity **split, struct map *seen, struct binary *binary,
            const struct symbol *symbol)
{
  if (!symbol_is_split_tail (symbol))
    return;
  void **slot = map_slot_pointer (seen, symbol);
  if (*slot)
    return;
  *slot = seen;
  SCOPED (source_map) map = { 0 };
  if (source_map_init (&map, binary, symbol))
    arrput (*split, map.scopes[0].id);
}

/* Return the functions whose tails ran, or could have been called by code
   that ran.  */
static struct identity *
find_split_functions (const struct execution *execution, struct binary *binary)
{
  struct identity *split = NULL;
  SCOPED (map) seen = { 0 };
  ARRAY_FOR_EACH (function, execution->functions)
    {
      note_split (&split, &seen, binary, function->code.symbol);
      ARRAY_FOR_EACH (call, function->calls)
        note_split (&split, &seen, binary, call->callee);
    }
  return split;
}

void
add_source_points (struct profile *profile, struct binary *binary,
                   const struct execution *execution)
{
  AUTO_ARRAY struct identity *split = find_split_functions (execution, binary);
  SCOPED (map) partly_marked = { 0 };
  struct placer top
      = { profile, binary, .split = split, .partly_marked = &partly_marked };
  ARRAY_FOR_EACH (function, execution->functions)
    add_function (&top, NULL, function);
  ARRAY_FOR_EACH (function, profile->functions)
    if (map_find_pointer (&partly_marked, *function))
      drop_statements (*function);
}
