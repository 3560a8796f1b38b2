/* How far to follow a path, and what it then stands for.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_BUDGET_H
#define AFDO_RECORD_LOOKAHEAD_BUDGET_H

#include "converter/record/lookahead/protocol.h"
#include "converter/record/record.h"

/* A path is to be written up to COST, in samples of PERIOD.  */
struct budget
{
  uint32_t cost;
  uint64_t period;
};

/* Return the cost of a path that REQUEST allows.  */
uint32_t budget_usual (const struct record_request *request);

/* Return for how many taken branches a sample stands, if it is from a path
   of COST that stands for TIME.  */
uint64_t budget_period (uint32_t cost, int64_t time);

/* Return the cost for the next path, if that for the last was COST and it met
   END.  It is at most USUAL.  */
uint32_t budget_adapt (uint32_t cost, enum path_end end, uint32_t usual);

#endif
