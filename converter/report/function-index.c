/* All that a report knows of each function of the source.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/function-index.h"

#include "common/util/base.h"
#include "converter/binary/source-map.h"
#include "converter/util/display.h"

struct index_builder
{
  struct function_index *index;
  const struct profile *profile;
  const struct heat *heat;
};

static char *
key_of (const char *name, const char *unit)
{
  return concat (name, "\n", unit ? lbasename (unit) : "", NULL);
}

static struct known_function *
enter_function (struct function_index *index, const char *name,
                const char *unit)
{
  AUTO_FREE char *key = key_of (name, unit);
  void **slot = map_slot_string (&index->by_key, key);
  if (!*slot)
    {
      struct known_function *function = XNEW (struct known_function);
      *function
          = (struct known_function){ name, unit,
                                     .number = arrlenu (index->functions) };
      struct known_function ***namesakes
          = (struct known_function ***)map_slot_string (&index->by_name, name);
      arrput (*namesakes, function);
      arrput (index->functions, function);
      *slot = function;
    }
  return *slot;
}

static void
add_call (struct function_index *index, struct known_call call)
{
  if (!call.count)
    return;
  const uintptr_t key[] = { (uintptr_t)call.caller, (uintptr_t)call.callee,
                            call.line, call.was_inlined };
  struct known_call **sum
      = (struct known_call **)map_slot (&index->by_site, key, sizeof key);
  if (*sum)
    {
      (*sum)->count = saturating_add ((*sum)->count, call.count);
      (*sum)->of_all = saturating_add ((*sum)->of_all, call.of_all);
      (*sum)->is_guessed |= call.is_guessed;
      return;
    }
  call.order = arrlenu (index->calls);
  *sum = xmemdup (&call, sizeof call, sizeof call);
  arrput (index->calls, *sum);
}

/* Return the line of AT in a function defined at line FIRST, or 0.  */
static uint32_t
line_at (uint32_t first, struct position at)
{
  int64_t line = (int64_t)first + at.line;
  return first && line > 0 && at.line < POSITION_BAND / 2 ? (uint32_t)line : 0;
}

static void
add_targets (const struct index_builder *builder, struct known_call call,
             const struct point *point)
{
  ARRAY_FOR_EACH (target, point->targets)
    call.of_all = saturating_add (
        call.of_all, profile_executions (builder->profile, &target->counts));
  ARRAY_FOR_EACH (target, point->targets)
    if ((call.count = profile_executions (builder->profile, &target->counts)))
      {
        call.callee
            = enter_function (builder->index, target->name, target->unit);
        call.is_guessed = target->counts.margin > 0;
        add_call (builder->index, call);
      }
}

static struct known_function *
add_instance (const struct index_builder *builder,
              const struct instance *instance)
{
  const struct identity *id = &instance->id;
  struct known_function *function
      = enter_function (builder->index, id->name, id->unit);
  uint32_t first = id->source ? heat_definition_line (builder->heat, id) : 0;
  if (id->source && !function->line)
    {
      function->source = id->source;
      function->line = first;
    }
  ARRAY_FOR_EACH (point, instance->points)
    add_targets (
        builder,
        (struct known_call){ function, .line = line_at (first, point->at) },
        point);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    if (instance_was_sampled (builder->profile, *inlined))
      {
        uint64_t count
            = profile_executions (builder->profile, &(*inlined)->entry);
        add_call (builder->index,
                  (struct known_call){ function,
                                       add_instance (builder, *inlined),
                                       line_at (first, (*inlined)->call), true,
                                       count, count, 0, false });
      }
  return function;
}

static void
add_ranked (const struct index_builder *builder,
            const struct ranked_function *ranked)
{
  struct known_function *function
      = enter_function (builder->index, ranked->name, ranked->unit);
  function->weight = saturating_add (function->weight, ranked->weight);
  function->entries = saturating_add (function->entries, ranked->entry);
  for (size_t i = 0; i < ranked->n_versions; i++)
    add_instance (builder, ranked->versions[i]);
}

/* A library's function stays apart from a namesake in the profile.  */
static void
add_time (struct function_index *index, const struct time_part *part)
{
  if (!part->function)
    return;
  struct known_function *function = enter_function (
      index, part->function,
      part->place == TIME_OTHER_BINARY ? part->binary : part->unit);
  function->time += part->amount;
  if (part->place != TIME_REBUILT)
    function->foreign = part;
}

static int
compare_functions (const void *left, const void *right)
{
  const struct known_function *a = *(struct known_function *const *)left;
  const struct known_function *b = *(struct known_function *const *)right;
  if (a->time != b->time)
    return COMPARE (b->time, a->time);
  return a->weight != b->weight ? COMPARE (b->weight, a->weight)
                                : COMPARE (a->number, b->number);
}

static int
compare_calls (const void *left, const void *right)
{
  const struct known_call *a = *(struct known_call *const *)left;
  const struct known_call *b = *(struct known_call *const *)right;
  return a->count != b->count ? COMPARE (b->count, a->count)
                              : COMPARE (a->order, b->order);
}

void
function_index_init (struct function_index *index,
                     const struct ranking *ranking, const struct heat *heat,
                     const struct time_use *time)
{
  *index = (struct function_index){ 0 };
  const struct index_builder builder = { index, ranking->profile, heat };
  for (size_t i = 0; i < ranking->n_sampled; i++)
    add_ranked (&builder, &ranking->functions[i]);
  ARRAY_FOR_EACH (part, time->parts)
    add_time (index, *part);

  ARRAY_SORT (index->functions, compare_functions);
  ARRAY_FOR_EACH (function, index->functions)
    (*function)->number = function - index->functions;
  ARRAY_SORT (index->calls, compare_calls);
  ARRAY_FOR_EACH (call, index->calls)
    {
      arrput (index->functions[(*call)->caller->number]->callees, *call);
      arrput (index->functions[(*call)->callee->number]->callers, *call);
    }
}

void
function_index_deinit (struct function_index *index)
{
  ARRAY_FOR_EACH (function, index->functions)
    {
      arrfree ((*function)->callers);
      arrfree ((*function)->callees);
      arrfree ((*function)->decisions);
      arrfree ((*function)->code);
    }
  ARRAY_FREE_ALL (index->functions);
  ARRAY_FREE_ALL (index->calls);
  map_deinit (&index->by_key);
  map_deinit_with (&index->by_name, free_array_at);
  map_deinit (&index->by_site);
}

const struct known_function *
function_index_find (const struct function_index *index, const char *name,
                     const char *source)
{
  struct known_function **namesakes = map_find_string (&index->by_name, name);
  ARRAY_FOR_EACH (function, namesakes)
    if (source && (*function)->source
        && strcmp (lbasename (source), lbasename ((*function)->source)) == 0)
      return *function;
  return arrlen (namesakes) == 1 && !(source && (*namesakes)->source)
             ? *namesakes
             : NULL;
}

const struct known_function **
function_index_select (const struct function_index *index, const char *name)
{
  const struct known_function **selected = NULL;
  ARRAY_FOR_EACH (function, index->functions)
    if (display_name_matches ((*function)->name, name))
      arrput (selected, *function);
  return selected;
}

void
function_index_add_decisions (struct function_index *index,
                              const struct decision *decisions)
{
  ARRAY_FOR_EACH (decision, decisions)
    {
      AUTO_FREE char *name = decision_callee (decision);
      const struct known_function *caller = function_index_find (
          index, decision->function, decision->function_source);
      const struct known_function *callee
          = name ? function_index_find (index, name, NULL) : NULL;
      if (caller)
        arrput (index->functions[caller->number]->decisions, decision);
      if (callee && callee != caller)
        arrput (index->functions[callee->number]->decisions, decision);
    }
}

void
function_index_add_code (struct function_index *index, struct binary *binary,
                         const struct block_counts *counts)
{
  ARRAY_FOR_EACH (symbol, binary_symbols (binary))
    {
      struct identity id;
      if (symbol->hot_part || !block_counts_sampled (counts, symbol)
          || !symbol_identity (binary, symbol, &id))
        continue;
      AUTO_FREE char *key = key_of (id.name, id.unit);
      struct known_function *function = map_find_string (&index->by_key, key);
      if (function)
        arrput (function->code,
                ((struct known_code){ binary, counts, symbol }));
    }
}
