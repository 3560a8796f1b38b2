/* Keep flow out of the blocks that throw or abort, unless they have a count.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Counts along a path differ by chance, and such a block would let the
   difference out.  Often nothing else speaks against it, since the recorded
   binary has lost its test.  */

#include "common/annotate/measurements.h"

#include "common/util/base.h"
#include "common/util/params.h"

void
close_dead_ends (struct measurements *measurements, const struct body *body,
                 const struct dominance *dominance)
{
  AUTO_FREE bool *is_dead_end = XCNEWVEC (bool, body->n_blocks);
  for (size_t i = 0; i < body->n_statements; i++)
    {
      uint32_t block = body->statements[i].place;
      if (body->statements[i].kind == STATEMENT_CALL)
        is_dead_end[block]
            = arrlen (dominance->blocks[block].successors) == 0
              && body->guesses[block] < params.max_dead_end_guess;
    }
  ARRAY_FOR_EACH (item, measurements->items)
    for (uint32_t i = 0; item->count > 0 && i < item->n_members; i++)
      {
        const struct member *member
            = &measurements->members[item->first_member + i];
        if (!member->is_edge)
          is_dead_end[member->index] = false;
      }
  for (uint32_t block = 0; block < body->n_blocks; block++)
    if (is_dead_end[block])
      ask_for_count (measurements, (struct member){ false, block, 1 }, 0,
                     (struct trust){ 0, params.dead_end_trust });
}
