/* Turn the counts of one machine function into points of the profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/correlate/source-points.h"

#include "common/base.h"
#include "common/name.h"
#include "converter/correlate/source-markers.h"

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

/* One instruction, as a witness of how often its position ran.  */
struct witness
{
  uint32_t scope;
  struct position at;
  uint32_t likeness; /* Equal for copies of one instruction.  */
  uint32_t block;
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
position_in (const struct placer *placer, uint32_t scope, const char *file,
             uint32_t line, uint32_t column, uint32_t discriminator)
{
  const struct source_map *map = placer->map;
  /* Before GCC 13 a discriminator belongs to a block, and inlined code shows
     that of its caller.  */
  if (scope != 0 && map->compiler != 0 && map->compiler < 13)
    discriminator = 0;
  /* From GCC 16 on, loop passes number their copies in the higher bits.  */
  if (map->compiler >= 16)
    discriminator &= UINT8_MAX;
  return (struct position){ position_line (&map->scopes[scope].id, file, line),
                            column, discriminator };
}

static struct position
position_of_row (const struct placer *placer, uint32_t scope,
                 const struct source_row *row)
{
  return position_in (placer, scope, row->file, row->line, row->column,
                      row->discriminator);
}

static struct position
position_of_call (const struct placer *placer,
                  const struct source_scope *scope)
{
  return position_in (placer, scope->parent, scope->call_file,
                      scope->call_line, scope->call_column,
                      scope->call_discriminator);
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

static void
add_markers (struct placer *placer)
{
  AUTO_ARRAY struct marker *markers
      = find_markers (&placer->function->code, placer->map);
  count_markers (markers, placer->function, placer->map);
  ARRAY_FOR_EACH (marker, markers)
    {
      struct home *home = &placer->homes[marker->scope];
      struct counts *counts = &home->entry;
      if (marker->is_entry)
        home->has_entry_marker = true;
      else if (marker->checksum)
        {
          struct position at = { .discriminator = marker->row->line };
          home->instance->checksum = marker->checksum;
          counts = &instance_point (home->instance, at, POINT_PROBE)->counts;
        }
      else
        {
          struct position at
              = position_of_row (placer, marker->scope, marker->row);
          counts
              = &instance_point (home->instance, at, POINT_STATEMENT)->counts;
        }
      counts_add (counts, &marker->counts);
    }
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

/* Describe instruction number INDEX in *WITNESS, if it has a position.  */
static bool
find_witness (const struct placer *placer, uint32_t index,
              struct witness *witness)
{
  const struct machine_function *code = &placer->function->code;
  const struct instruction *insn = &code->instructions[index];
  const struct source_row *row
      = source_map_row_at (placer->map, insn->address);
  if (!row || row->line == 0 || insn->operation == OPERATION_NOP)
    return false;
  witness->scope = source_map_scope_at (placer->map, insn->address);
  witness->at = position_of_row (placer, witness->scope, row);
  witness->likeness = insn->control << 16 | insn->operation << 8
                      | insn->loads << 1 | insn->stores;
  witness->block = machine_block_of (code, index);
  return true;
}

static int
compare_places (const struct witness *a, const struct witness *b)
{
  return a->scope != b->scope ? COMPARE (a->scope, b->scope)
                              : position_compare (&a->at, &b->at);
}

static int
compare_witnesses (const void *left, const void *right)
{
  const struct witness *a = left, *b = right;
  int order = compare_places (a, b);
  if (!order)
    order = COMPARE (a->likeness, b->likeness);
  return order ? order : COMPARE (a->block, b->block);
}

/* Return how often the position of the N sorted WITNESSES ran.  Like
   instructions in different blocks are taken for copies, and add up.  */
static struct counts
weigh_witnesses (const struct witness *witnesses, size_t n,
                 const struct counts *blocks)
{
  struct counts most = { 0 }, sum = { 0 };
  for (size_t i = 0; i < n; i++)
    {
      if (i == 0 || witnesses[i].likeness != witnesses[i - 1].likeness)
        sum = blocks[witnesses[i].block];
      else if (witnesses[i].block != witnesses[i - 1].block)
        counts_add (&sum, &blocks[witnesses[i].block]);
      for (int kind = 0; kind < N_EVIDENCES; kind++)
        if (sum.of[kind] > most.of[kind])
          most.of[kind] = sum.of[kind];
    }
  return most;
}

/* Whether instruction number INDEX of CODE decides a branch.  A second jump on
   the flags of one comparison belongs to the same test.  */
static bool
is_test (const struct machine_function *code, uint32_t index)
{
  const struct instruction *insn = &code->instructions[index];
  return insn->control == CONTROL_INDIRECT_JUMP
         || (insn->control == CONTROL_CONDITIONAL
             && (index == 0 || insn[-1].control != CONTROL_CONDITIONAL));
}

static void
add_instructions (struct placer *placer)
{
  const struct executed_function *function = placer->function;
  AUTO_ARRAY struct witness *witnesses = NULL;
  for (uint32_t i = 0; i < arrlenu (function->code.instructions); i++)
    {
      struct witness witness;
      if (!find_witness (placer, i, &witness))
        continue;
      arrput (witnesses, witness);
      if (is_test (&function->code, i))
        counts_add (
            &point_in (placer, witness.scope, witness.at, POINT_TEST)->counts,
            &function->blocks[witness.block]);
    }

  ARRAY_SORT (witnesses, compare_witnesses);
  for (size_t first = 0, end = 0; first < arrlenu (witnesses); first = end)
    {
      const struct witness *witness = &witnesses[first];
      while (end < arrlenu (witnesses)
             && compare_places (witness, &witnesses[end]) == 0)
        end++;
      struct counts counts
          = weigh_witnesses (witness, end - first, function->blocks);
      counts_add (
          &point_in (placer, witness->scope, witness->at, POINT_CODE)->counts,
          &counts);
    }
}

static void
add_calls (struct placer *placer)
{
  ARRAY_FOR_EACH (call, placer->function->calls)
    {
      struct witness site;
      if (symbol_is_split_tail (call->callee)
          || !find_witness (placer, call->instruction, &site))
        continue;
      AUTO_FREE char *name = name_canonical (call->callee->name);
      struct identity callee;
      if (!symbol_identity (placer->binary, call->callee, &callee))
        callee = (struct identity){ .name = name };
      struct point *point = point_in (placer, site.scope, site.at, POINT_CODE);
      counts_add (
          &point_target (placer->profile, point, callee.name, callee.unit)
               ->counts,
          &call->counts);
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
  struct witness site;
  if (find_witness (caller, call->instruction, &site))
    {
      size_t depth = caller->depth + scope_depth (caller->map, site.scope) + 1;
      if (fits_within (&map, depth))
        {
          callee.depth = depth;
          instance = instance_callee (
              caller->profile, caller->homes[site.scope].instance, site.at,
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
  add_instructions (&placer);
  add_markers (&placer);
  add_entries (&placer);
  add_calls (&placer);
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
