/* Telling the parts of one position from its copies.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_FLOW_REPEATS_H
#define AFDO_FLOW_REPEATS_H

#include "common/flow/dominance.h"
#include "common/profile/profile.h"

/* A position can occur many times in a function.  The optimiser's copies each
   take some of its executions, and add up.  The jumps that a switch becomes,
   or the statements of a macro, run one after another in a single execution:
   all but the first are repeats.  The converter asks this of machine code and
   the plugin of GIMPLE, so that both mean the same by the first.  */
struct occurrence
{
  enum point_kind kind; /* Code, a statement or a test.  */
  uint32_t block, scope;
  struct position at;
  uint32_t likeness; /* Code can repeat only code with the same value.  */
  bool is_repeat;
};

/* Set IS_REPEAT in the stb array OCCURRENCES, where those of each block are in
   the order that they run.  The stb array PARENTS has the scope around each
   scope; scope 0 is the function.  */
void find_repeats (struct occurrence *occurrences,
                   const struct dominance *dominance, const uint32_t *parents);

#endif
