/* Telling the parts of one position from its copies.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* An occurrence is a repeat if a like one dominates it, and no new execution
   of the position can have begun in between.  That takes the back edge of a
   loop or, where a loop was unrolled, the marker of a statement.  */

#include "common/flow/repeats.h"

#include "common/util/base.h"

struct visit
{
  struct occurrence *occurrence;
  uint32_t rank; /* Of its block.  */
  /* The last marker that dominates it in its scope or one around, and the
     marker that this one repeats, or else this one again.  */
  const struct occurrence *statement, *first_statement;
};

/* Order visits so that each follows all that dominate it.  */
static int
compare_times (const void *left, const void *right)
{
  const struct visit *a = left, *b = right;
  return a->rank != b->rank ? COMPARE (a->rank, b->rank)
                            : COMPARE (a->occurrence, b->occurrence);
}

/* Discriminators keep the counts of code apart, but do not end a chain of
   tests or statements.  */
static int
compare_classes (const struct occurrence *a, const struct occurrence *b)
{
  if (a->scope != b->scope)
    return COMPARE (a->scope, b->scope);
  if (a->kind != b->kind)
    return COMPARE (a->kind, b->kind);
  if (a->likeness != b->likeness)
    return COMPARE (a->likeness, b->likeness);
  struct position at = a->at;
  if (a->kind != POINT_CODE)
    at.discriminator = b->at.discriminator;
  return position_compare (&at, &b->at);
}

static int
compare_visits (const void *left, const void *right)
{
  const struct visit *a = left, *b = right;
  int order = compare_classes (a->occurrence, b->occurrence);
  return order ? order : compare_times (a, b);
}

/* Shorten the stb array STACK to the visits that dominate BLOCK, and return
   the last of them, or null.  */
static const struct visit *
last_dominating (const struct dominance *dominance, const struct visit **stack,
                 uint32_t block)
{
  while (arrlen (stack) > 0
         && !dominates (dominance, arrlast (stack)->occurrence->block, block))
    (void)arrpop (stack);
  return arrlen (stack) > 0 ? arrlast (stack) : NULL;
}

/* Whether LATER is in no loop that EARLIER, which dominates it, is not in.  */
static bool
is_in_step (const struct dominance *dominance,
            const struct occurrence *earlier, const struct occurrence *later)
{
  uint32_t header = dominance->blocks[later->block].loop;
  return header == NO_BLOCK || dominates (dominance, header, earlier->block);
}

/* STACKS has the markers of each scope that may dominate ITEM.  */
static const struct visit *
last_marker (const struct dominance *dominance, const struct visit ***stacks,
             const uint32_t *parents, const struct occurrence *item)
{
  const struct visit *last = NULL;
  for (uint32_t scope = item->scope;; scope = parents[scope])
    {
      const struct visit *marker
          = last_dominating (dominance, stacks[scope], item->block);
      if (marker && (!last || marker > last))
        last = marker;
      if (scope == 0)
        return last;
    }
}

/* Find the statement of each of VISITS, which are in order of time, and the
   repeats among the markers.  */
static void
follow_markers (struct visit *visits, const struct dominance *dominance,
                const uint32_t *parents)
{
  AUTO_FREE const struct visit ***stacks
      = XCNEWVEC (const struct visit **, arrlenu (parents));
  ARRAY_FOR_EACH (visit, visits)
    {
      struct occurrence *item = visit->occurrence;
      const struct visit *last
          = last_marker (dominance, stacks, parents, item);
      if (last)
        {
          visit->statement = last->occurrence;
          visit->first_statement = last->first_statement;
        }
      if (item->kind != POINT_STATEMENT)
        continue;
      item->is_repeat = last && compare_classes (last->occurrence, item) == 0
                        && is_in_step (dominance, last->occurrence, item);
      if (!item->is_repeat)
        visit->first_statement = item;
      arrput (stacks[item->scope], visit);
    }
  for (size_t i = 0; i < arrlenu (parents); i++)
    arrfree (stacks[i]);
}

/* Whether LATER repeats EARLIER, the last like visit that dominates it.  */
static bool
repeats (const struct dominance *dominance, const struct visit *earlier,
         const struct visit *later)
{
  if (earlier->rank == later->rank)
    return true;
  /* A marker at the position of a test may be that of a loop's condition.  */
  bool is_same_run = later->occurrence->kind == POINT_TEST
                         ? earlier->statement == later->statement
                         : earlier->first_statement == later->first_statement;
  return is_same_run
         && is_in_step (dominance, earlier->occurrence, later->occurrence);
}

void
find_repeats (struct occurrence *occurrences,
              const struct dominance *dominance, const uint32_t *parents)
{
  AUTO_ARRAY struct visit *visits = NULL;
  ARRAY_FOR_EACH (item, occurrences)
    arrput (visits,
            ((struct visit){ .occurrence = item,
                             .rank = dominance->blocks[item->block].rank }));
  ARRAY_SORT (visits, compare_times);
  follow_markers (visits, dominance, parents);

  ARRAY_SORT (visits, compare_visits);
  AUTO_ARRAY const struct visit **stack = NULL;
  ARRAY_FOR_EACH (visit, visits)
    {
      struct occurrence *item = visit->occurrence;
      if (item->kind == POINT_STATEMENT)
        continue;
      if (stack && compare_classes (visit[-1].occurrence, item) != 0)
        arrdeln (stack, 0, arrlen (stack));
      const struct visit *last
          = last_dominating (dominance, stack, item->block);
      item->is_repeat = last && repeats (dominance, last, visit);
      arrput (stack, visit);
    }
}
