/* Pair the locations within the statements that a chain has paired.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/stale/align-steps.h"

#include "common/util/base.h"
#include "common/util/params.h"

/* Return how well the recorded location TO suits the present location FROM,
   which follows the move LAST.  */
static int
suitability (const struct location *from, const struct location *to,
             const struct move *last)
{
  bool same_line = (int64_t)to->line - last->to.line
                   == (int64_t)from->line - last->from.line;
  bool same_column
      = to->column - last->to.column == from->column - last->from.column
        || (from->line != last->from.line && to->column == from->column);
  return params.move_callee_score * share_callee (from->callees, to->callees)
         + params.move_distance_score * (same_line && same_column)
         + params.move_test_score * (from->is_test && to->is_test)
         + (from->callees && to->callees);
}

static void
add_move (struct move **moves, const struct location *from,
          const struct location *to)
{
  arrput (*moves, ((struct move){ *from, *to }));
}

/* Return the end of SEGMENTS[INDEX], with the further lines of its statement
   that have no links of their own.  */
static const struct location *
statement_end (const struct segment *segments, size_t index)
{
  while (index + 1 < arrlenu (segments) && !segments[index + 1].is_statement
         && !segments[index + 1].is_linked)
    index++;
  return segments[index].end;
}

/* Return the location from BEGIN up to END that best suits FROM, or null.  */
static const struct location *
find_partner (const struct location *from, const struct location *begin,
              const struct location *end, const struct move *last)
{
  const struct location *best = NULL;
  int most = 0;
  for (const struct location *to = begin;
       to < end && to - begin < params.max_move_lookahead; to++)
    {
      int score = suitability (from, to, last);
      if (score > most)
        {
          best = to;
          most = score;
        }
    }
  return best;
}

/* Pair the locations of the segments of LINK.  Calls and tests find each other
   after a line was split or a name changed, and other locations keep their
   distance from those.  */
static void
move_locations (struct move **moves, const struct versions *versions,
                struct link link)
{
  const struct segment *recorded = &versions->recorded[link.recorded];
  const struct segment *present = &versions->present[link.present];
  const struct location *recorded_end
      = statement_end (versions->recorded, link.recorded);
  const struct location *present_end
      = statement_end (versions->present, link.present);
  const struct location *from = present->begin, *rest = recorded->begin;
  struct move last = { *from, *rest };
  if (recorded->is_statement && present->is_statement)
    add_move (moves, from++, rest++);
  else
    last.to.column = last.from.column;

  for (; from < present_end; from++)
    {
      const struct location *to
          = find_partner (from, rest, recorded_end, &last);
      if (!to)
        continue;
      add_move (moves, from, to);
      last = arrlast (*moves);
      rest = to + 1;
    }
}

static void
move_line (struct move **moves, const struct versions *versions,
           struct link link)
{
  const struct segment *present = &versions->present[link.present];
  for (const struct location *from = present->begin; from < present->end;
       from++)
    add_move (moves, from, versions->recorded[link.recorded].begin);
}

struct move *
find_moves (const struct versions *versions, const struct link *links)
{
  struct move *moves = NULL;
  ARRAY_FOR_EACH (link, links)
    if (versions->has_columns)
      move_locations (&moves, versions, *link);
    else
      move_line (&moves, versions, *link);
  ARRAY_SORT (moves, location_compare);
  return moves;
}

/* Return how much speaks for two locations being one.  */
static int
agreement (const struct location *a, const struct location *b)
{
  if (a->callees && b->callees)
    return share_callee (a->callees, b->callees) ? 2 : 0;
  return 1;
}

bool
moves_are_needed (const struct move *moves, const struct outline *recorded,
                  const struct outline *present)
{
  int64_t moved = 0, in_place = 0;
  ARRAY_FOR_EACH (move, moves)
    moved += agreement (&move->from, &move->to);
  ARRAY_FOR_EACH (location, present->locations)
    {
      const struct location *same = outline_find (recorded, location);
      in_place += same ? agreement (location, same) : 0;
    }
  int64_t gain = moved - in_place;
  return gain >= params.sure_move_gain
         || (gain >= params.min_move_gain && gain >= in_place / 2);
}
