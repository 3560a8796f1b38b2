/* Find the blocks whose code the recorded binary had merged with another's.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Of like blocks with one successor, such as the arms of a switch, optimisers
   keep one.  The profile then has the count of all at the positions of that
   one, and no trace of the others.  */

#include "common/annotate/measurements.h"

#include "common/util/base.h"
#include "common/util/params.h"

#include <libiberty/hashtab.h>

struct block_form
{
  hashval_t form; /* Of its statements and its successor.  */
  uint32_t n_successors;
  bool has_code, is_measured;
  bool is_expected; /* The profile would have it, were it in the binary.  */
};

static hashval_t
add_to_form (hashval_t form, const struct body_statement *statement)
{
  const char *key = statement->callee ? statement->callee->key : "";
  return iterative_hash (key, strlen (key), 31 * form + statement->kind);
}

static struct block_form *
describe_blocks (const struct measurements *measurements,
                 const struct match *match)
{
  const struct body *body = match->body;
  struct block_form *blocks = XCNEWVEC (struct block_form, body->n_blocks);
  for (size_t i = 0; i < body->n_edges; i++)
    {
      blocks[body->edges[i].src].form = body->edges[i].dest;
      blocks[body->edges[i].src].n_successors++;
    }
  for (const struct body_statement *statement = body->statements;
       statement < body->statements + body->n_statements; statement++)
    if (statement->kind == STATEMENT_CODE || statement->kind == STATEMENT_CALL
        || statement->kind == STATEMENT_INDIRECT_CALL)
      {
        struct block_form *block = &blocks[statement->place];
        const struct frame_match *frame = &match->frames[statement->frame];
        struct position at = statement->at;
        block->form = add_to_form (block->form, statement);
        block->has_code = true;
        block->is_expected |= frame->has_columns
                              && match_position (match, statement->frame, &at);
      }
  ARRAY_FOR_EACH (member, measurements->members)
    if (!member->is_edge)
      blocks[member->index].is_measured = true;
  return blocks;
}

static bool
can_be_merged (const struct block_form *block)
{
  return block->has_code && block->n_successors == 1;
}

/* Add to ITEM, which has one member, the blocks of the stb array LOST.  */
static void
add_members (struct measurements *measurements, struct measurement *item,
             const uint32_t *lost)
{
  struct member kept = measurements->members[item->first_member];
  item->first_member = arrlenu (measurements->members);
  item->n_members += arrlenu (lost);
  item->is_peak = false;
  arrput (measurements->members, kept);
  ARRAY_FOR_EACH (index, lost)
    arrput (measurements->members,
            ((struct member){ false, *index, kept.times }));
}

void
share_with_merged_blocks (struct measurements *measurements,
                          const struct match *match)
{
  AUTO_FREE struct block_form *blocks = describe_blocks (measurements, match);
  struct map lost_by_form = { 0 };
  for (uint32_t i = 0; i < match->body->n_blocks; i++)
    if (can_be_merged (&blocks[i]) && blocks[i].is_expected
        && !blocks[i].is_measured)
      {
        uint32_t **lost = (uint32_t **)map_slot (
            &lost_by_form, &blocks[i].form, sizeof blocks[i].form);
        if (arrlen (*lost) < params.max_merged_blocks)
          arrput (*lost, i);
      }

  ARRAY_FOR_EACH (item, measurements->items)
    {
      const struct member *member = &measurements->members[item->first_member];
      if (item->count == 0 || item->n_members > 1 || member->is_edge
          || !can_be_merged (&blocks[member->index]))
        continue;
      const hashval_t *form = &blocks[member->index].form;
      const uint32_t *lost = map_find (&lost_by_form, form, sizeof *form);
      if (lost)
        add_members (measurements, item, lost);
    }
  map_deinit_with (&lost_by_form, free_array_at);
}
