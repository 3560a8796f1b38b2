/* Match the inline contexts of a body with those of a profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/match.h"

#include "common/util/base.h"

static int
compare_locations (const struct position *a, const struct position *b)
{
  return a->line != b->line ? COMPARE (a->line, b->line)
                            : COMPARE (a->column, b->column);
}

struct point_span
points_at (const struct instance *instance, struct position at)
{
  const struct point *points = instance->points;
  size_t n = arrlenu (points);
  size_t low
      = PARTITION_POINT (i, n, compare_locations (&points[i].at, &at) < 0);
  size_t high = low;
  while (high < n && compare_locations (&points[high].at, &at) == 0)
    high++;
  return n ? (struct point_span){ points + low, points + high }
           : (struct point_span){ 0 };
}

struct recorded_call *
calls_at (const struct catalog *catalog, const struct instance *instance,
          struct position at)
{
  struct recorded_call *calls = NULL;
  struct instance *const *inlined = instance->inlined;
  size_t n = arrlenu (inlined);
  size_t next
      = PARTITION_POINT (i, n, compare_locations (&inlined[i]->call, &at) < 0);
  for (; next < n && compare_locations (&inlined[next]->call, &at) == 0;
       next++)
    {
      const struct instance *callee = inlined[next];
      struct recorded_call call = { callee->id,
                                    callee->call.discriminator,
                                    callee,
                                    instance_entries (catalog, callee),
                                    catalog_margin (catalog, &callee->entry),
                                    0 };
      arrput (calls, call);
    }
  struct point_span points = points_at (instance, at);
  for (const struct point *point = points.begin; point != points.end; point++)
    ARRAY_FOR_EACH (target, point->targets)
      {
        struct recorded_call call
            = { { .name = target->name, .unit = target->unit },
                point->at.discriminator,
                NULL,
                catalog_executions (catalog, &target->counts),
                catalog_margin (catalog, &point->counts),
                catalog_margin (catalog, &target->counts) };
        arrput (calls, call);
      }
  return calls;
}

bool
match_is_stale (const struct match *match, uint32_t frame)
{
  const struct frame_match *matched = &match->frames[frame];
  uint32_t checksum = match->body->frames[frame].checksum;
  if (matched->is_twin)
    return false;
  return matched->alignment.change != CHANGE_NONE || matched->has_changed_test
         || (checksum && matched->instance && matched->instance->checksum
             && matched->instance->checksum != checksum);
}

bool
match_is_usable (const struct match *match)
{
  return match->frames[0].alignment.change != CHANGE_REWRITTEN;
}

/* Whether INSTANCE has LINE, but only without columns.  GCC leaves them out
   from where it runs short of locations, as in the link of a large file.  */
static bool
lacks_columns_at (const struct instance *instance, int32_t line)
{
  const struct point *points = instance->points;
  struct instance *const *inlined = instance->inlined;
  size_t point
      = PARTITION_POINT (i, arrlenu (points), points[i].at.line <= line);
  size_t call
      = PARTITION_POINT (i, arrlenu (inlined), inlined[i]->call.line <= line);
  bool has_point = point > 0 && points[point - 1].at.line == line;
  bool has_call = call > 0 && inlined[call - 1]->call.line == line;
  return (has_point || has_call)
         && (!has_point || points[point - 1].at.column == 0)
         && (!has_call || inlined[call - 1]->call.column == 0);
}

bool
match_position (const struct match *match, uint32_t frame, struct position *at)
{
  const struct frame_match *matched = &match->frames[frame];
  if (!align_position (&matched->alignment, at))
    return false;
  if (!matched->has_columns || lacks_columns_at (matched->instance, at->line))
    at->column = 0;
  if (!matched->has_discriminators)
    at->discriminator = 0;
  return matched->instance != NULL;
}

/* Return the only instance of CALLEE that WRAPPER holds, or null.  */
static const struct instance *
find_within (struct catalog *catalog, const struct instance *wrapper,
             const struct declaration *callee)
{
  const struct instance *found = NULL;
  ARRAY_FOR_EACH (inlined, wrapper->inlined)
    {
      const struct instance *inner
          = catalog_is_callee (catalog, &(*inlined)->id, callee)
                ? *inlined
                : find_within (catalog, *inlined, callee);
      if (inner && found)
        return NULL;
      if (inner)
        found = inner;
    }
  return found;
}

/* Whether the profile cannot tell A from B, which are positions in FRAME.  */
static bool
is_same_location (const struct match *match, uint32_t frame, struct position a,
                  struct position b)
{
  return a.line == b.line
         && (a.column == b.column || !match->frames[frame].has_columns);
}

/* Whether the body calls or has inlined the function ID in FRAME: at *AT, or
   anywhere if AT is null.  */
static bool
calls_from (const struct match *match, uint32_t frame,
            const struct position *at, const struct identity *id)
{
  const struct body *body = match->body;
  for (const struct body_frame *inner = &body->frames[frame + 1];
       inner < body->frames + body->n_frames; inner++)
    if (inner->parent == frame
        && (!at || is_same_location (match, frame, inner->call, *at))
        && catalog_is_callee (match->catalog, id, inner->function))
      return true;
  for (const struct body_statement *call = body->statements;
       call < body->statements + body->n_statements; call++)
    if (call->frame == frame && call->callee
        && (!at || is_same_location (match, frame, call->at, *at))
        && catalog_is_callee (match->catalog, id, call->callee))
      return true;
  return false;
}

bool
match_calls_directly (const struct match *match, uint32_t frame,
                      struct position at, const struct identity *id)
{
  return calls_from (match, frame, &at, id);
}

static bool
has_statement (const struct match *match, enum statement_kind kind,
               uint32_t frame, struct position at)
{
  const struct body *body = match->body;
  for (size_t i = 0; i < body->n_statements; i++)
    if (body->statements[i].kind == kind && body->statements[i].frame == frame
        && is_same_location (match, frame, body->statements[i].at, at))
      return true;
  return false;
}

bool
match_find_call (const struct match *match, const struct body_statement *call,
                 struct recorded_call *found)
{
  struct position at = call->at;
  if (!match_position (match, call->frame, &at))
    return false;
  AUTO_ARRAY struct recorded_call *calls
      = calls_at (match->catalog, match->frames[call->frame].instance, at);
  ARRAY_FOR_EACH (item, calls)
    if (!call->callee
        || catalog_is_callee (match->catalog, &item->callee, call->callee))
      {
        *found = *item;
        return true;
      }
  return false;
}

const char *
match_twin_name (const struct match *match, uint32_t frame, struct position at,
                 const struct declaration *callee)
{
  struct position recorded = at;
  if (!match->frames[frame].has_columns
      || !match_position (match, frame, &recorded))
    return NULL;
  AUTO_ARRAY struct recorded_call *calls
      = calls_at (match->catalog, match->frames[frame].instance, recorded);
  ARRAY_FOR_EACH (call, calls)
    if (catalog_is_callee (match->catalog, &call->callee, callee))
      return NULL;

  const char *name = NULL;
  ARRAY_FOR_EACH (call, calls)
    if (call->callee.name != name
        && !match_calls_directly (match, frame, at, &call->callee))
      {
        if (name)
          return NULL;
        name = call->callee.name;
      }
  return name && !has_statement (match, STATEMENT_INDIRECT_CALL, frame, at)
             ? name
             : NULL;
}

bool
match_is_wrapper (const struct match *match, struct recorded_call *call)
{
  const struct instance *instance = match->source->instance;
  if (instance->inlined || !instance->points)
    return false;
  const struct position top = instance->points->at;
  struct point_span span = points_at (instance, top);
  if (top.line != 0 || span.end - span.begin != arrlen (instance->points))
    return false;
  AUTO_ARRAY struct recorded_call *calls
      = calls_at (match->catalog, instance, top);
  if (arrlen (calls) != 1)
    return false;
  *call = calls[0];
  for (uint32_t frame = 0; frame < match->body->n_frames; frame++)
    if (calls_from (match, frame, NULL, &call->callee))
      return false;
  /* All of a function that a macro defines is at the top.  */
  return !has_statement (match, STATEMENT_CALL, 0, top)
         && !has_statement (match, STATEMENT_INDIRECT_CALL, 0, top);
}

const struct instance *
match_call (const struct match *match, uint32_t frame, struct position at,
            const struct declaration *callee)
{
  struct position recorded = at;
  if (!match_position (match, frame, &recorded))
    return NULL;
  AUTO_ARRAY struct recorded_call *calls
      = calls_at (match->catalog, match->frames[frame].instance, recorded);
  const struct instance *found = NULL;
  ARRAY_FOR_EACH (call, calls)
    if (call->inlined
        && catalog_is_callee (match->catalog, &call->callee, callee)
        && (!found || call->discriminator == recorded.discriminator))
      found = call->inlined;
  if (found || !calls || !calls->inlined)
    return found;

  /* The profile may have frames in between that the body lacks.  */
  ARRAY_FOR_EACH (call, calls)
    {
      const struct instance *inner
          = call->inlined ? find_within (match->catalog, call->inlined, callee)
                          : NULL;
      if (inner && !match_calls_directly (match, frame, at, &call->callee))
        return inner;
    }

  const char *twin_name = match_twin_name (match, frame, at, callee);
  ARRAY_FOR_EACH (call, calls)
    if (call->inlined && call->callee.name == twin_name)
      found = call->inlined;
  return found;
}

static bool
has_columns (const struct instance *instance)
{
  ARRAY_FOR_EACH (point, instance->points)
    if (point->at.column != 0)
      return true;
  ARRAY_FOR_EACH (inlined, instance->inlined)
    if ((*inlined)->call.column != 0)
      return true;
  return false;
}

/* Whether the source of the function ID reads as when INSTANCE was recorded,
   and in the same columns.  */
static bool
is_unedited (struct catalog *catalog, const struct identity *id,
             const struct instance *instance)
{
  const struct source_file *file
      = instance->digest && id->source
            ? source_index_open (&catalog->sources, id->source)
            : NULL;
  return file && file->text.has_columns
         && source_text_has_digest (&file->text, instance, id->line)
         && source_text_fits (&file->text, instance, id->line);
}

/* Give FRAME, which OUTLINE has, the profile RECORD.  */
static void
bind_frame (struct match *match, uint32_t frame,
            const struct catalog_record *record, uint32_t base,
            const struct body_outline *outline)
{
  uint32_t producer = record->function->compiler;
  struct frame_match *matched = &match->frames[frame];
  *matched = (struct frame_match){
    .kind = base ? MATCH_BORROWED : MATCH_EXACT,
    .instance = record->instance,
    .base = base,
    .leader = frame,
    .branches = outline->branches[frame],
    .has_columns = has_columns (record->instance),
    .has_discriminators
    = producer == 0 || producer == match->catalog->compiler,
    .is_twin = !catalog_is_callee (match->catalog, &record->instance->id,
                                   match->body->frames[frame].function),
  };
  if (match->catalog->no_recovery)
    return;
  SCOPED (outline) recorded;
  outline_instance (&recorded, match->catalog, record->instance);
  /* Twins call twins.  */
  if (matched->is_twin)
    outline_forget_callees (&recorded);
  alignment_init (&matched->alignment, &recorded, &outline->frames[frame]);
  /* Macros and the optimizer can make the same text look edited.  */
  if (matched->alignment.change != CHANGE_NONE && matched->has_columns
      && is_unedited (match->catalog, &match->body->frames[frame].function->id,
                      record->instance))
    {
      alignment_deinit (&matched->alignment);
      matched->alignment = (struct alignment){ 0 };
    }
}

static void
find_leaders (struct match *match)
{
  SCOPED (map) leaders = { 0 };
  for (size_t i = 0; i < match->body->n_frames; i++)
    {
      struct frame_match *matched = &match->frames[i];
      if (!matched->instance)
        continue;
      const uintptr_t key[] = { (uintptr_t)matched->instance, matched->base };
      void **first = map_slot (&leaders, key, sizeof key);
      if (!*first)
        *first = matched;
      matched->leader = ((struct frame_match *)*first)->leader;
    }
}

void
match_init (struct match *match, struct catalog *catalog,
            const struct body_outline *outline,
            const struct catalog_record *source)
{
  const struct body *body = outline->body;
  *match = (struct match){ catalog, body, source,
                           .frames
                           = XCNEWVEC (struct frame_match, body->n_frames) };
  bind_frame (match, 0, source, 0, outline);
  for (uint32_t i = 1; i < body->n_frames; i++)
    {
      const struct body_frame *frame = &body->frames[i];
      const struct frame_match *parent = &match->frames[frame->parent];
      const struct instance *instance
          = match_call (match, frame->parent, frame->call, frame->function);
      /* This is no twin of the frame, but its callee: the frame was lost.  */
      if (instance
          && !catalog_is_callee (catalog, &instance->id, frame->function)
          && calls_from (match, i, NULL, &instance->id))
        instance = NULL;
      const struct catalog_record *own
          = !instance && outline->branches[i]
                ? catalog_own_profile (catalog, frame->function)
                : NULL;
      if (instance)
        bind_frame (match, i, catalog_record_of (catalog, instance),
                    parent->base, outline);
      else if (own && instance_entries (catalog, own->instance) > 0)
        bind_frame (match, i, own, i, outline);
      else
        match->frames[i].kind = parent->instance ? MATCH_SKIPPED : MATCH_NONE;
    }
  find_leaders (match);
}

void
match_deinit (struct match *match)
{
  for (size_t i = 0; i < match->body->n_frames; i++)
    alignment_deinit (&match->frames[i].alignment);
  free (match->frames);
  free (match->changed_tests);
}
