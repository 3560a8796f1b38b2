/* Facts about the shape of a body.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/unit/body.h"

#include "common/flow/dominance.h"
#include "common/util/base.h"

#include <math.h>

double
busiest_guess (const struct body *body)
{
  double busiest = 1;
  for (size_t i = 0; i < body->n_blocks; i++)
    busiest = fmax (busiest, body->guesses[i]);
  return busiest;
}

double
total_guess (const struct body *body)
{
  double total = 0;
  for (size_t i = 0; i < body->n_blocks; i++)
    total += body->guesses[i];
  return fmax (total, 1);
}

/* A frame begins at its entry marker, or else at its first statement.  */
uint32_t *
find_entry_blocks (const struct body *body)
{
  uint32_t *blocks = XCNEWVEC (uint32_t, body->n_frames);
  for (size_t i = 0; i < body->n_statements; i++)
    {
      const struct body_statement *statement = &body->statements[i];
      for (uint32_t frame = statement->frame;
           frame && !blocks[frame] && statement->kind != STATEMENT_EDGE;
           frame = body->frames[frame].parent)
        blocks[frame] = statement->place;
    }
  for (size_t i = body->n_statements; i-- > 0;)
    if (body->statements[i].kind == STATEMENT_ENTRY
        && body->statements[i].frame != 0)
      blocks[body->statements[i].frame] = body->statements[i].place;
  return blocks;
}

bool *
find_branching_frames (const struct body *body)
{
  bool *branches = XCNEWVEC (bool, body->n_frames);
  AUTO_FREE uint32_t *entries = find_entry_blocks (body);
  for (size_t i = 0; i < body->n_statements; i++)
    {
      const struct body_statement *statement = &body->statements[i];
      for (uint32_t frame = statement->frame;
           frame && statement->kind != STATEMENT_EDGE;
           frame = body->frames[frame].parent)
        branches[frame] |= entries[frame] != statement->place;
    }
  return branches;
}

void
body_dominance_init (struct dominance *dominance, const struct body *body)
{
  AUTO_ARRAY struct cfg_edge *arcs = NULL;
  for (size_t i = 0; i < body->n_edges; i++)
    arrput (arcs,
            ((struct cfg_edge){ body->edges[i].src, body->edges[i].dest }));
  dominance_init (dominance, body->n_blocks, 0, arcs);
}
