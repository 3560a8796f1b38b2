/* How much of a profile found its place.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/steps.h"

#include "common/util/base.h"
#include "common/util/params.h"

/* Note in LINES that the body has code at AT in FRAME.  */
static void
note_line (struct map *lines, const struct match *match, uint32_t frame,
           struct position at)
{
  if (!match_position (match, frame, &at))
    return;
  const int32_t key[] = { (int32_t)match->frames[frame].leader, at.line };
  *map_slot (lines, key, sizeof key) = lines;
}

static bool
has_line (const struct map *lines, uint32_t leader, int32_t line)
{
  const int32_t key[] = { (int32_t)leader, line };
  return map_find (lines, key, sizeof key) != NULL;
}

/* Whether the profile has FUNCTION under another name or file.  An inlined
   local function of C++ also gets a former identity when only its line has
   changed, since the profile has no more of it than its plain name.  */
static bool
was_renamed (struct catalog *catalog, const struct declaration *function)
{
  const struct identity *former = function->former;
  return former
         && (!catalog_is_own_unit (catalog, former->source)
             || strcmp (catalog_key (catalog, former->name),
                        function->plain_key)
                    != 0);
}

/* Those have no statement.  The brace may follow several lines of
   parameters.  */
static bool
is_prologue_or_epilogue (const struct instance *instance, int32_t line)
{
  if (line <= 1 || line == arrlast (instance->points).at.line)
    return true;
  ARRAY_FOR_EACH (point, instance->points)
    if (point->kind == POINT_STATEMENT)
      return line < point->at.line;
  return false;
}

struct weight
weigh_points (const struct match *match, uint32_t leader,
              const struct map *lines)
{
  const struct instance *instance = match->frames[leader].instance;
  enum change change = match->frames[leader].alignment.change;
  struct weight weight = { 0 };
  double *found = match_is_stale (match, leader)
                          || was_renamed (match->catalog,
                                          match->body->frames[0].function)
                      ? &weight.recovered
                      : &weight.exact;
  ARRAY_FOR_EACH (point, instance->points)
    {
      int32_t line = point->at.line;
      bool placed = (is_prologue_or_epilogue (instance, line)
                     || has_line (lines, leader, line));
      if (point->kind == POINT_CODE)
        *(placed && change != CHANGE_REWRITTEN ? found : &weight.lost)
            += catalog_executions (match->catalog, &point->counts);
    }
  weight.lost += match->invalid_share * *found;
  *found *= 1 - match->invalid_share;
  return weight;
}

bool
call_is_gone (const struct match *match, uint32_t leader,
              const struct map *lines, const struct instance *inlined)
{
  return match->frames[leader].alignment.change != CHANGE_NONE
         && !has_line (lines, leader, inlined->call.line);
}

void
find_lines (struct map *lines, const struct match *match)
{
  const struct body *body = match->body;
  for (size_t i = 0; i < body->n_statements; i++)
    note_line (lines, match, body->statements[i].frame,
               body->statements[i].at);
  for (size_t i = 1; i < body->n_frames; i++)
    note_line (lines, match, body->frames[i].parent, body->frames[i].call);
}

static void
weight_add (struct weight *sum, struct weight weight, double portion)
{
  sum->exact += portion * weight.exact;
  sum->recovered += portion * weight.recovered;
  sum->lost += portion * weight.lost;
}

static void
add_match_weight (struct weight *sum, const struct match *match)
{
  SCOPED (map) lines = { 0 };
  find_lines (&lines, match);
  for (uint32_t i = 0; i < match->body->n_frames; i++)
    {
      const struct frame_match *frame = &match->frames[i];
      if (frame->kind != MATCH_EXACT || frame->leader != i)
        continue;
      struct weight weight = weigh_points (match, i, &lines);
      ARRAY_FOR_EACH (inlined, frame->instance->inlined)
        if (call_is_gone (match, i, &lines, *inlined))
          weight.lost += catalog_record_of (match->catalog, *inlined)->weight;
      weight_add (sum, weight, *match->portion);
    }
}

void
weigh_function (struct function_counts *function)
{
  double all = 0, usable = 0;
  bool is_stale = false;
  ARRAY_FOR_EACH (match, function->matches)
    {
      add_match_weight (&function->weight, match);
      all += match->source->weight;
      if (match_is_usable (match))
        usable += match->source->weight;
      for (uint32_t i = 0; i < function->body->n_frames; i++)
        is_stale |= match_is_stale (match, i);
    }
  if (usable < params.min_usable_share * all)
    function->status = FUNCTION_REWRITTEN;
  else if (was_renamed (function->matches->catalog,
                        function->body->frames[0].function))
    function->status = FUNCTION_RENAMED;
  else
    function->status = is_stale ? FUNCTION_STALE : FUNCTION_MATCHED;
}

struct weight
total_weight (const struct function_counts *functions, size_t n)
{
  struct weight total = { 0 };
  for (size_t i = 0; i < n; i++)
    weight_add (&total, functions[i].weight, 1);
  return total;
}

/* Whether FUNCTION shares little but the name with its profile.  */
static bool
is_mere_namesake (const struct function_counts *function)
{
  struct weight weight = function->weight;
  if (weight.lost <= weight.exact + weight.recovered)
    return false;
  const char *source = function->matches->source->instance->id.source;
  const char *own = function->body->frames[0].function->id.source;
  return source && shared_components (source, own) == 0;
}

struct weight
weight_without_namesakes (const struct function_counts *functions, size_t n)
{
  struct weight total = { 0 };
  for (size_t i = 0; i < n; i++)
    if (functions[i].matches && !is_mere_namesake (&functions[i]))
      weight_add (&total, functions[i].weight, 1);
  return total;
}
