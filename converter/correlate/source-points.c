/* Turn the counts of one machine function into points of the profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/correlate/source-points.h"

#include "common/profile/name.h"
#include "common/util/base.h"
#include "converter/correlate/source-counts.h"

/* What becomes of a scope.  */
struct home
{
  enum
  {
    HOME_OWN,    /* The function, or an ordinary inlined call.  */
    HOME_PARENT, /* A split-off tail that was inlined back into its head.  */
    HOME_CALLEE  /* The inlined head of a split function: it counts as a call,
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
  struct home *homes; /* One for each scope.  */
  const struct identity *split;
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
find_homes (struct placer *placer)
{
  const struct source_map *map = placer->map;
  struct home *homes = placer->homes;
  size_t n_scopes = arrlenu (map->scopes);
  AUTO_FREE bool *is_whole = XCNEWVEC (bool, n_scopes);
  for (size_t i = 1; i < n_scopes; i++)
    if (is_inlined_tail (map, &map->scopes[i]))
      {
        homes[i].kind = HOME_PARENT;
        is_whole[i] = is_whole[map->scopes[i].parent] = true;
      }

  for (size_t i = 1; i < n_scopes; i++)
    {
      const struct source_scope *scope = &map->scopes[i];
      struct instance *parent = homes[scope->parent].instance;
      ARRAY_FOR_EACH (id, placer->split)
        if (!is_whole[i] && is_same_function (id, &scope->id))
          homes[i]
              = (struct home){ .kind = HOME_CALLEE,
                               .instance = profile_function (
                                   placer->profile, id, 0, map->compiler) };
      if (homes[i].kind == HOME_PARENT)
        homes[i].instance = parent;
      else if (homes[i].kind == HOME_OWN)
        homes[i].instance
            = instance_inlined (placer->profile, parent,
                                position_of_call (placer, scope), &scope->id);
    }
}

static struct point *
point_in (const struct placer *placer, uint32_t scope, struct position at,
          enum point_kind kind)
{
  return instance_point (placer->homes[scope].instance, at, kind);
}

/* Add those of the stb array MARKERS that begin no statement.  */
static void
add_entries_and_probes (struct placer *placer, const struct marker *markers)
{
  ARRAY_FOR_EACH (marker, markers)
    {
      struct home *home = &placer->homes[marker->scope];
      if (marker->is_entry)
        {
          home->has_entry_marker = true;
          counts_add (&home->entry, &marker->counts);
        }
      else if (marker->checksum)
        {
          struct position at = { .discriminator = marker->row->line };
          home->instance->checksum = marker->checksum;
          counts_add (
              &instance_point (home->instance, at, POINT_PROBE)->counts,
              &marker->counts);
        }
    }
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
}

/* Return the counts of the first instruction of SCOPE.  */
static struct counts
counts_at_start (const struct executed_function *function,
                 const struct source_scope *scope)
{
  const struct machine_function *code = &function->code;
  ptrdiff_t first = machine_instruction_at (code, scope->entry_address);
  ARRAY_FOR_EACH (range, scope->ranges)
    if (first < 0)
      first = machine_instruction_at (code, range->start);
  return first < 0 ? (struct counts){ 0 }
                   : function->blocks[machine_block_of (code, first)];
}

static void
add_entries (struct placer *placer)
{
  const struct executed_function *function = placer->function;
  if (!symbol_is_split_tail (function->code.symbol))
    counts_add (&placer->homes[0].instance->entry, &function->entry);
  function_note_run (placer->homes[0].instance, function->first_run);

  for (size_t i = 1; i < arrlenu (placer->map->scopes); i++)
    {
      const struct source_scope *scope = &placer->map->scopes[i];
      struct home *home = &placer->homes[i];
      if (!home->has_entry_marker)
        home->entry = counts_at_start (function, scope);
      if (home->kind != HOME_PARENT)
        counts_add (&home->instance->entry, &home->entry);
      if (home->kind != HOME_CALLEE)
        continue;
      const struct identity *callee = &home->instance->id;
      struct point *call = point_in (
          placer, scope->parent, position_of_call (placer, scope), POINT_CODE);
      counts_add (&call->counts, &home->entry);
      counts_add (
          &point_target (placer->profile, call, callee->name, callee->unit)
               ->counts,
          &home->entry);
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
        counts_add (&instance_value (placer->homes[scope].instance, at,
                                     value->kind, value->value)
                         ->counts,
                    &part);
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

static void add_function (struct placer placer, struct instance *instance);

/* Add the calling context of CALL at its position.  One that has no place
   there joins the callee's base profile.  */
static void
add_calling_context (const struct placer *caller,
                     const struct executed_call *call)
{
  SCOPED (source_map) map = { 0 };
  if (!source_map_init (&map, caller->binary, call->callee))
    return;
  place_artificial_scopes (&call->context->code, &map);
  struct placer callee = { caller->profile, caller->binary, call->context,
                           &map, .split = caller->split };
  struct instance *instance = NULL;
  uint32_t scope;
  struct position at;
  if (locate_call (caller, call, &scope, &at))
    {
      size_t depth = caller->depth + scope_depth (caller->map, scope) + 1;
      if (fits_within (&map, depth))
        {
          callee.depth = depth;
          instance = instance_callee (caller->profile,
                                      caller->homes[scope].instance, at,
                                      &map.scopes[0].id, call->context_kind);
        }
    }
  add_function (callee, instance);
}

/* Add the function of PLACER to INSTANCE, or if that is null to its own.  */
static void
add_function (struct placer placer, struct instance *instance)
{
  const struct source_map *map = placer.map;
  AUTO_FREE struct home *homes = XCNEWVEC (struct home, arrlenu (map->scopes));
  placer.homes = homes;
  homes[0].instance
      = instance ? instance
                 : profile_function (placer.profile, &map->scopes[0].id, 0,
                                     map->compiler);
  find_homes (&placer);
  add_positions (&placer);
  add_entries (&placer);
  add_calls (&placer);
  add_values (&placer);
  ARRAY_FOR_EACH (call, placer.function->calls)
    if (call->context)
      add_calling_context (&placer, call);
}

void
add_source_points (struct profile *profile, struct binary *binary,
                   const struct executed_function *function,
                   const struct source_map *map, const struct identity *split)
{
  add_function (
      (struct placer){ profile, binary, function, map, .split = split }, NULL);
}
