/* Pair the spots within the statements that a chain has paired.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/stale/moves.h"

#include "common/util/base.h"

/* How many recorded spots of a passage are tried for each present one.  */
#define MAX_LOOKAHEAD 32

/* Moves must explain MIN_GAIN more than leaving all in place does.  If most
   does fit in place, they must explain SURE_GAIN more.  */
#define MIN_GAIN 2
#define SURE_GAIN 6

/* Return how well the recorded spot TO suits the present spot FROM, which
   follows the move LAST.  */
static int
suitability (const struct spot *from, const struct spot *to,
             const struct move *last)
{
  bool same_line = (int64_t)to->line - last->to.line
                   == (int64_t)from->line - last->from.line;
  bool same_column
      = to->column - last->to.column == from->column - last->from.column
        || (from->line != last->from.line && to->column == from->column);
  return 4 * share_callee (from->callees, to->callees)
         + 3 * (same_line && same_column) + 2 * (from->is_test && to->is_test)
         + (from->callees && to->callees);
}

static void
add_move (struct move **moves, const struct spot *from, const struct spot *to)
{
  arrput (*moves, ((struct move){ *from, *to }));
}

/* Return the end of PASSAGES[INDEX], with the further lines of its statement
   that have no links of their own.  */
static const struct spot *
statement_end (const struct passage *passages, size_t index)
{
  while (index + 1 < arrlenu (passages) && !passages[index + 1].is_statement
         && !passages[index + 1].is_linked)
    index++;
  return passages[index].end;
}

/* Return the spot from BEGIN up to END that best suits FROM, or null.  */
static const struct spot *
find_partner (const struct spot *from, const struct spot *begin,
              const struct spot *end, const struct move *last)
{
  const struct spot *best = NULL;
  int most = 0;
  for (const struct spot *to = begin; to < end && to - begin < MAX_LOOKAHEAD;
       to++)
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

/* Pair the spots of the passages of LINK.  Calls and tests
   find each other after a line was split or a name changed, and other spots
   keep their distance from those.  */
static void
move_spots (struct move **moves, const struct versions *versions,
            struct link link)
{
  const struct passage *recorded = &versions->recorded[link.recorded];
  const struct passage *present = &versions->present[link.present];
  const struct spot *recorded_end
      = statement_end (versions->recorded, link.recorded);
  const struct spot *present_end
      = statement_end (versions->present, link.present);
  const struct spot *from = present->begin, *rest = recorded->begin;
  struct move last = { *from, *rest };
  if (recorded->is_statement && present->is_statement)
    add_move (moves, from++, rest++);
  else
    last.to.column = last.from.column;

  for (; from < present_end; from++)
    {
      const struct spot *to = find_partner (from, rest, recorded_end, &last);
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
  const struct passage *present = &versions->present[link.present];
  for (const struct spot *from = present->begin; from < present->end; from++)
    add_move (moves, from, versions->recorded[link.recorded].begin);
}

struct move *
find_moves (const struct versions *versions, const struct link *links)
{
  struct move *moves = NULL;
  ARRAY_FOR_EACH (link, links)
    if (versions->has_columns)
      move_spots (&moves, versions, *link);
    else
      move_line (&moves, versions, *link);
  ARRAY_SORT (moves, spot_compare);
  return moves;
}

/* Return how much speaks for two spots being one.  */
static int
agreement (const struct spot *a, const struct spot *b)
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
  ARRAY_FOR_EACH (spot, present->spots)
    {
      const struct spot *same
          = bsearch (spot, recorded->spots, arrlenu (recorded->spots),
                     sizeof *spot, spot_compare);
      in_place += same ? agreement (spot, same) : 0;
    }
  int64_t gain = moved - in_place;
  return gain >= SURE_GAIN || (gain >= MIN_GAIN && gain >= in_place / 2);
}
