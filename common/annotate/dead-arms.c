/* Keep flow out of the arms that the recorded binary had no code for.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Where an inlined copy knows how a test ends, both the test and its other arm
   are gone.  A conditional move leaves no more trace, but cannot stand in for
   a call or a loop.  */

#include "common/annotate/measurements.h"

#include "common/util/base.h"
#include "common/util/params.h"

/* What a block and those that it dominates hold.  */
struct arm
{
  bool needs_jumps; /* For a call or a loop.  */
  bool is_measured;
  bool ends_in_lost_test; /* Of this block alone, in unedited code.  */
};

static void
note_statements (struct arm *arms, const struct match *match,
                 const bool *lost_tests)
{
  const struct body *body = match->body;
  for (const struct body_statement *statement = body->statements;
       statement < body->statements + body->n_statements; statement++)
    if (statement->kind == STATEMENT_TEST)
      arms[statement->place].ends_in_lost_test
          = lost_tests[statement->place]
            && !match_is_stale (match, statement->frame)
            && !match->frames[statement->frame].is_edited;
    else if (statement->kind == STATEMENT_INDIRECT_CALL
             || (statement->kind == STATEMENT_CALL
                 && !starts_with (statement->callee->id.name, "__builtin_")))
      arms[statement->place].needs_jumps = true;
}

/* The counts of a borrowed profile say nothing of whether it was reached.  */
static void
note_measurements (struct arm *arms, const struct measurements *measurements,
                   const struct body *body)
{
  ARRAY_FOR_EACH (item, measurements->items)
    for (uint32_t i = 0; item->per_block == NO_BLOCK && i < item->n_members;
         i++)
      {
        const struct member *member
            = &measurements->members[item->first_member + i];
        arms[member_block (body, member)].is_measured = true;
      }
}

void
close_dead_arms (struct measurements *measurements, const struct match *match,
                 const struct dominance *dominance, const bool *lost_tests)
{
  const struct body *body = match->body;
  AUTO_FREE struct arm *arms = XCNEWVEC (struct arm, body->n_blocks);
  note_statements (arms, match, lost_tests);
  note_measurements (arms, measurements, body);
  for (ptrdiff_t i = arrlen (dominance->order) - 1; i > 0; i--)
    {
      uint32_t block = dominance->order[i];
      const struct dominance_node *node = &dominance->blocks[block];
      if (node->dominator == NO_BLOCK)
        continue;
      struct arm *arm = &arms[block], *above = &arms[node->dominator];
      arm->needs_jumps |= node->loop == block;
      above->needs_jumps |= arm->needs_jumps;
      above->is_measured |= arm->is_measured;
      if (arm->needs_jumps && !arm->is_measured && above->ends_in_lost_test
          && arrlen (node->predecessors) == 1)
        ask_for_count (measurements, (struct member){ false, block, 1 }, 0,
                       (struct trust){ 0, params.dead_arm_trust });
    }
}
