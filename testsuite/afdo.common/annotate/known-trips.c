/* Tests of binding loops to the trips that the compiler knows.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/steps.h"
#include "testsuite/support/check.h"

/* Block 2 tests whether to go round an outer loop, whose body is the inner
   loop of block 3.  The flow has hardly any way into that.  */
TEST (a_body_that_was_hardly_entered_is_not_blown_up)
{
  static const struct body_edge edges[] = {
    { 0, 2, 1 }, { 2, 1, 0.1 }, { 2, 3, 0.9 }, { 3, 2, 0.1 }, { 3, 3, 0.9 }
  };
  static const double guesses[] = { 1, 1, 10, 90 };
  static const struct body_loop outer = { 2, 7, true };
  const struct body body = { .n_blocks = ARRAY_SIZE (guesses),
                             .n_edges = ARRAY_SIZE (edges),
                             .edges = edges,
                             .guesses = guesses,
                             .n_loops = 1,
                             .loops = &outer };
  SCOPED (body_counts) counts = body_counts_zero (&body);
  memcpy (counts.blocks, (double[]){ 1000, 1000, 1000.5, 1000.5 },
          sizeof guesses);
  memcpy (counts.edges, (double[]){ 1000, 1000, 0.5, 0.5, 1000 },
          ARRAY_SIZE (edges) * sizeof (double));
  bind_known_trips (&counts, 1);
  CHECK (counts.blocks[2] > 6900 && counts.blocks[2] < 7100);
  CHECK (counts.blocks[3] < 100000);
}
