/* Tests of dominators and loops.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/flow/dominance.h"

#include "testsuite/support/check.h"

#define N_BLOCKS 12

/* Return the set of blocks that block 0 reaches without passing AVOIDED.  */
static uint32_t
reached_without (const struct cfg_edge *arcs, uint32_t avoided)
{
  uint32_t reached = avoided != 0;
  for (int round = 0; round < N_BLOCKS; round++)
    ARRAY_FOR_EACH (arc, arcs)
      if (reached >> arc->src & 1 && arc->dest != avoided)
        reached |= 1U << arc->dest;
  return reached;
}

TEST (dominators_are_on_every_path)
{
  for (int seed = 0; seed < 500; seed++)
    {
      random_seed (seed);
      AUTO_ARRAY struct cfg_edge *arcs = NULL;
      for (uint32_t block = 1; block < N_BLOCKS; block++)
        arrput (arcs, ((struct cfg_edge){ random_next () % block, block }));
      for (int i = 0; i < seed % 10; i++)
        {
          uint32_t src = random_next () % N_BLOCKS;
          arrput (arcs, ((struct cfg_edge){ src, random_next () % N_BLOCKS }));
        }
      SCOPED (dominance) dominance;
      dominance_init (&dominance, N_BLOCKS, 0, arcs);
      for (uint32_t a = 0; a < N_BLOCKS; a++)
        for (uint32_t b = 0; b < N_BLOCKS; b++)
          CHECK_EQ (dominates (&dominance, a, b),
                    !(reached_without (arcs, a) >> b & 1));
    }
}

TEST (loops_nest)
{
  static const struct cfg_edge nest[] = { { 0, 1 }, { 1, 2 }, { 2, 3 },
                                          { 3, 2 }, { 3, 4 }, { 4, 1 },
                                          { 4, 5 } };
  static const uint32_t loops[] = { NO_BLOCK, 1, 2, 2, 1, NO_BLOCK };
  AUTO_ARRAY struct cfg_edge *arcs = NULL;
  for (size_t i = 0; i < ARRAY_SIZE (nest); i++)
    arrput (arcs, nest[i]);
  SCOPED (dominance) dominance;
  dominance_init (&dominance, ARRAY_SIZE (loops), 0, arcs);
  for (size_t i = 0; i < ARRAY_SIZE (loops); i++)
    CHECK_EQ (dominance.blocks[i].loop, loops[i]);
  CHECK_EQ (dominance.blocks[2].outer, 1);
  CHECK_EQ (dominance.is_irreducible, false);
}
