/* Find the loops that the recorded binary did without.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* A loop can become a call of memset or memcpy, or a formula for its result.
   What is left at its positions runs once for each entry, and says nothing of
   the iterations.  The same holds for the test of a vectorised loop, whose new
   jump takes the position of the code before it.  */

#include "common/annotate/measurements.h"

#include "common/util/base.h"

#include <math.h>

/* How many of the points that a loop would leave the profile has, apart from
   those of its inner loops.  */
struct remains
{
  uint32_t n_expected, n_found;
  const struct body_statement *top; /* Its first marker, or null.  */
  /* Without markers: the count of a jump where the source has no test.  */
  double new_test;
};

static bool
has_points (const struct instance *instance, enum point_kind kind)
{
  ARRAY_FOR_EACH (point, instance->points)
    if (point->kind == kind)
      return true;
  return false;
}

/* Whether the profile has the statement CALL as a call, or with jumps.  No
   formula stands in for those, so a loop around it was at most unrolled.  */
static bool
call_remains (const struct match *match, const struct body_statement *call)
{
  struct recorded_call found;
  return match_find_call (match, call, &found)
         && (!found.inlined || has_points (found.inlined, POINT_TEST));
}

/* Whether BLOCK of a loop may run before the first test for leaving it.  The
   optimiser puts a copy of such a block before the loop.  */
static bool
precedes_exit (const struct dominance *dominance, const uint32_t *exits,
               uint32_t block)
{
  uint32_t exit = exits[dominance->blocks[block].loop];
  return exit != NO_BLOCK && dominates (dominance, block, exit);
}

/* Whether BLOCK has a successor outside its loop.  */
static bool
leaves_loop (const struct dominance *dominance, uint32_t block)
{
  const struct dominance_node *blocks = dominance->blocks;
  ARRAY_FOR_EACH (successor, blocks[block].successors)
    if (blocks[*successor].loop != blocks[block].loop
        && blocks[*successor].outer != blocks[block].loop)
      return true;
  return false;
}

/* Return, for each header, the first block that can leave its loop and is not
   the last of an iteration; or NO_BLOCK.  */
static uint32_t *
find_top_exits (const struct body *body, const struct dominance *dominance)
{
  const struct dominance_node *blocks = dominance->blocks;
  uint32_t *exits = XNEWVEC (uint32_t, body->n_blocks);
  AUTO_FREE bool *has_marker_below = XCNEWVEC (bool, body->n_blocks);
  for (size_t i = 0; i < body->n_statements; i++)
    {
      const struct body_statement *statement = &body->statements[i];
      uint32_t block = statement->place;
      if (statement->kind == STATEMENT_MARKER
          && blocks[block].dominator != NO_BLOCK
          && blocks[blocks[block].dominator].loop == blocks[block].loop)
        has_marker_below[blocks[block].dominator] = true;
    }
  for (size_t i = 0; i < body->n_blocks; i++)
    exits[i] = NO_BLOCK;
  ARRAY_FOR_EACH (block, dominance->order)
    {
      uint32_t header = blocks[*block].loop;
      if (header != NO_BLOCK && exits[header] == NO_BLOCK
          && has_marker_below[*block] && leaves_loop (dominance, *block))
        exits[header] = *block;
    }
  return exits;
}

/* In C++ the increment of a loop has the position of "for", as has the marker
   before the loop.  */
static bool
is_above (const struct body_statement *a, const struct body_statement *b)
{
  return a->frame == b->frame && position_compare (&a->at, &b->at) < 0;
}

/* Expect a point of KIND for STATEMENT.  Return the count of any found.  */
static double
note_remains (struct remains *remains, const struct match *match,
              const struct body_statement *statement, enum point_kind kind)
{
  const struct frame_match *frame = &match->frames[statement->frame];
  struct position at = statement->at;
  if (!frame->instance || !frame->has_columns
      || !match_position (match, statement->frame, &at))
    return 0;
  remains->n_expected++;
  double count = 0;
  struct point_span span = points_at (frame->instance, at);
  for (const struct point *point = span.begin; point != span.end; point++)
    if (point->kind == kind)
      {
        remains->n_found++;
        count += catalog_executions (match->catalog, &point->counts);
      }
  return count;
}

static void **
position_slot (struct map *map, const struct body_statement *statement)
{
  const uint32_t key[] = { statement->frame, (uint32_t)statement->at.line,
                           statement->at.column };
  return map_slot (map, key, sizeof key);
}

static void
find_new_tests (struct remains *loops, const struct match *match,
                const struct dominance *dominance, const bool *has_markers)
{
  const struct body *body = match->body;
  SCOPED (map) tested = { 0 };
  for (size_t i = 0; i < body->n_statements; i++)
    if (body->statements[i].kind == STATEMENT_TEST)
      *position_slot (&tested, &body->statements[i]) = &tested;

  for (size_t i = 0; i < body->n_statements; i++)
    {
      const struct body_statement *statement = &body->statements[i];
      if (statement->kind == STATEMENT_EDGE || has_markers[statement->frame])
        continue;
      uint32_t header = dominance->blocks[statement->place].loop;
      if (header == NO_BLOCK || *position_slot (&tested, statement))
        continue;
      struct remains jumps = { 0 };
      loops[header].new_test
          = fmax (loops[header].new_test,
                  note_remains (&jumps, match, statement, POINT_TEST));
    }
}

/* Return what is left of each loop, by header.  */
static struct remains *
find_remains (const struct match *match, const struct dominance *dominance)
{
  const struct body *body = match->body;
  struct remains *remains = XCNEWVEC (struct remains, body->n_blocks);
  AUTO_FREE uint32_t *exits = find_top_exits (body, dominance);
  AUTO_FREE bool *has_markers = XCNEWVEC (bool, body->n_frames);
  for (size_t i = 0; i < body->n_frames; i++)
    has_markers[i]
        = match->frames[i].instance
          && has_points (match->frames[i].instance, POINT_STATEMENT);

  for (size_t i = 0; i < body->n_statements; i++)
    {
      const struct body_statement *statement = &body->statements[i];
      bool by_marker = has_markers[statement->frame];
      if (statement->kind != (by_marker ? STATEMENT_MARKER : STATEMENT_TEST)
          && statement->kind != STATEMENT_CALL)
        continue;
      uint32_t header = dominance->blocks[statement->place].loop;
      if (header == NO_BLOCK)
        continue;
      struct remains *loop = &remains[header];
      if (statement->kind == STATEMENT_CALL)
        {
          loop->n_found += call_remains (match, statement);
          continue;
        }
      if (!by_marker)
        note_remains (loop, match, statement, POINT_TEST);
      else if (!loop->top)
        loop->top = statement;
      if (by_marker && !precedes_exit (dominance, exits, statement->place)
          && !is_above (statement, loop->top))
        note_remains (loop, match, statement, POINT_STATEMENT);
    }
  find_new_tests (remains, match, dominance, has_markers);
  return remains;
}

/* Whether BLOCK leads back to the header of its loop.  */
static bool
is_latch (const struct dominance_node *block)
{
  ARRAY_FOR_EACH (successor, block->successors)
    if (*successor == block->loop)
      return true;
  return false;
}

/* Whether COUNT, of BLOCK, may leave out the iterations of its loop.  */
static bool
misses_iterations (const struct remains *loops,
                   const struct dominance *dominance, uint32_t block,
                   double count)
{
  uint32_t header = dominance->blocks[block].loop;
  if (header == NO_BLOCK)
    return false;
  const struct remains *loop = &loops[header];
  return (loop->n_expected && !loop->n_found)
         || (count < loop->new_test
             && (leaves_loop (dominance, block)
                 || is_latch (&dominance->blocks[block])));
}

void
bound_removed_loops (struct measurements *measurements,
                     const struct match *match,
                     const struct dominance *dominance)
{
  AUTO_FREE struct remains *loops = find_remains (match, dominance);
  ARRAY_FOR_EACH (item, measurements->items)
    for (uint32_t i = 0; i < item->n_members; i++)
      {
        const struct member *member
            = &measurements->members[item->first_member + i];
        uint32_t block = member_block (match->body, member);
        if (misses_iterations (loops, dominance, block, item->count))
          {
            item->trust.above = 0;
            item->guard = NO_BLOCK;
          }
      }
}
