/* What the names of callees tell of two versions of a function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/stale/align-steps.h"

#include "common/util/base.h"

struct anchor_span
{
  const struct anchor *begin, *end;
};

static struct anchor_span
calls_of (const struct outline *outline, const char *key)
{
  const struct anchor *all = outline->anchors;
  size_t n = arrlenu (all);
  size_t low = PARTITION_POINT (i, n, strcmp (all[i].key, key) < 0);
  size_t high = PARTITION_POINT (i, n, strcmp (all[i].key, key) <= 0);
  return n ? (struct anchor_span){ all + low, all + high }
           : (struct anchor_span){ 0 };
}

static bool
has_call (const struct outline *outline, const struct anchor *call)
{
  return outline->anchors
         && bsearch (call, outline->anchors, arrlenu (outline->anchors),
                     sizeof *call, anchor_compare);
}

/* What a present location calls directly.  */
enum callee_kind
{
  CALLEE_NONE,
  CALLEE_UNFAMILIAR,
  CALLEE_FAMILIAR /* The profile has a call of it somewhere.  */
};

/* Return the kind of each location of PRESENT.  The caller frees the
   result.  */
static enum callee_kind *
classify_calls (const struct outline *recorded, const struct outline *present)
{
  enum callee_kind *kinds
      = XCNEWVEC (enum callee_kind, arrlenu (present->locations));
  ARRAY_FOR_EACH (call, present->anchors)
    {
      struct anchor_span old = calls_of (recorded, call->key);
      enum callee_kind *kind
          = &kinds[outline_find (present, &call->at) - present->locations];
      if (*kind != CALLEE_FAMILIAR)
        *kind = old.begin != old.end ? CALLEE_FAMILIAR : CALLEE_UNFAMILIAR;
    }
  return kinds;
}

/* Whether a call of the callee of OLD is gone from its place.  An unfamiliar
   callee there may be a twin that was folded, or a pointer.  */
static bool
has_left (struct anchor_span old, const struct outline *present,
          const enum callee_kind *kinds)
{
  for (const struct anchor *call = old.begin; call != old.end; call++)
    {
      const struct location *now = outline_find (present, &call->at);
      if (!now || !now->callees
          || (kinds[now - present->locations] == CALLEE_FAMILIAR
              && now->callees != ANY_CALLEE && !has_call (present, call)))
        return true;
    }
  return false;
}

/* Whether one of the calls NOW is where RECORDED has nothing, or another call.
   Other code there may be that of a built-in function.  */
static bool
has_arrived (struct anchor_span now, const struct outline *recorded)
{
  for (const struct anchor *call = now.begin; call != now.end; call++)
    {
      const struct location *old = outline_find (recorded, &call->at);
      if (!old || (old->callees && !has_call (recorded, call)))
        return true;
    }
  return false;
}

static bool
has_moved_call (const struct outline *recorded, const struct outline *present,
                const enum callee_kind *kinds)
{
  for (size_t i = 0; i < arrlenu (recorded->anchors);)
    {
      const char *key = recorded->anchors[i].key;
      struct anchor_span old = calls_of (recorded, key);
      if (has_left (old, present, kinds)
          && has_arrived (calls_of (present, key), recorded))
        return true;
      i += old.end - old.begin;
    }
  return false;
}

/* Whether an indirect call has moved along its line, as when a name before it
   gets another length.  */
static bool
has_shifted_indirect_call (const struct outline *recorded,
                           const struct outline *present)
{
  SCOPED (map) lines = { 0 };
  ARRAY_FOR_EACH (now, present->locations)
    if (now->callees == ANY_CALLEE)
      {
        const struct location *old = outline_find (recorded, now);
        if (!old || !old->callees)
          *map_slot (&lines, &now->line, sizeof now->line) = now;
      }
  ARRAY_FOR_EACH (old, recorded->locations)
    if (old->callees && map_find (&lines, &old->line, sizeof old->line))
      {
        const struct location *now = outline_find (present, old);
        if (!now || !now->callees)
          return true;
      }
  return false;
}

/* A run of present locations that the profile lacks.  */
struct gap
{
  const struct location *before; /* The last marker of both, or null.  */
  const struct location *first, *last;
  bool has_test, has_unfamiliar_call;
};

/* Whether GAP lies where RECORDED had a statement that PRESENT has not.  */
static bool
displaces (const struct gap *gap, const struct outline *recorded,
           const struct outline *present)
{
  const struct location *end
      = recorded->locations + arrlen (recorded->locations);
  for (const struct location *old = outline_find (recorded, gap->before);
       old < end && old->line <= gap->last->line; old++)
    if (old->is_marker && !outline_find (present, old))
      return true;
  return false;
}

/* Whether GAP is a branch on one line, in a row with the statement before it.
   Dead code would lie within that statement, so further to the right.  */
static bool
fills_blank_line (const struct gap *gap)
{
  return gap->has_test && gap->first->is_marker
         && gap->first->line == gap->last->line
         && gap->first->column == gap->before->column;
}

static bool
has_new_call (const struct outline *recorded, const struct outline *present,
              const enum callee_kind *kinds)
{
  struct gap gap = { 0 };
  size_t n = arrlenu (present->locations);
  for (size_t i = 0; i < n; i++)
    {
      const struct location *now = &present->locations[i];
      if (outline_find (recorded, now))
        {
          gap = (struct gap){ .before = now->is_marker ? now : gap.before };
          continue;
        }
      gap.first = gap.first ? gap.first : now;
      gap.last = now;
      gap.has_test |= now->is_test;
      gap.has_unfamiliar_call |= kinds[i] == CALLEE_UNFAMILIAR;
      bool is_whole = i + 1 == n || outline_find (recorded, now + 1);
      if (is_whole && gap.before && gap.has_unfamiliar_call
          && (displaces (&gap, recorded, present) || fills_blank_line (&gap)))
        return true;
    }
  return false;
}

bool
anchors_show_edit (const struct outline *recorded,
                   const struct outline *present)
{
  AUTO_FREE enum callee_kind *kinds = classify_calls (recorded, present);
  return has_moved_call (recorded, present, kinds)
         || has_shifted_indirect_call (recorded, present)
         || has_new_call (recorded, present, kinds);
}

static void
note_place (struct map *places, const struct location *at)
{
  const int64_t key[] = { at->line, at->column };
  *map_slot (places, key, sizeof key) = places;
}

static bool
has_place (const struct map *places, const struct location *at)
{
  const int64_t key[] = { at->line, at->column };
  return map_find (places, key, sizeof key) != NULL;
}

void
follow_anchors (struct move **moves, const struct outline *recorded,
                const struct outline *present)
{
  AUTO_ARRAY struct move *others = *moves;
  *moves = NULL;
  SCOPED (map) sources = { 0 };
  SCOPED (map) targets = { 0 };
  ARRAY_FOR_EACH (call, present->anchors)
    {
      struct anchor_span old = calls_of (recorded, call->key);
      struct anchor_span now = calls_of (present, call->key);
      if (old.end - old.begin != 1 || now.end - now.begin != 1
          || has_place (&sources, &call->at))
        continue;
      struct move move = { *outline_find (present, &call->at),
                           *outline_find (recorded, &old.begin->at) };
      arrput (*moves, move);
      note_place (&sources, &move.from);
      note_place (&targets, &move.to);
    }
  ARRAY_FOR_EACH (move, others)
    if (!has_place (&sources, &move->from) && !has_place (&targets, &move->to))
      arrput (*moves, *move);
  ARRAY_SORT (*moves, location_compare);
}
