/* How far to follow a path, and what it then stands for.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/budget.h"

#include "converter/record/lookahead/clock.h"
#include "converter/record/records.h"

#include <sys/param.h>

/* A longer path tells less for its price, and a shorter one is not worth the
   stop, unless the pause must be short.  */
#define COST_ATTACHED 4000
#define COST_TRAINING 10000
#define MIN_COST 2500

#define COST_PER_NANOSECOND 8

/* A budget falls by the first part of itself, or rises by the second.  */
#define PARTS_TO_FALL 8
#define PARTS_TO_RISE 24

uint32_t
budget_usual (const struct record_request *request)
{
  return request->pids ? COST_ATTACHED : COST_TRAINING;
}

uint64_t
budget_period (uint32_t cost, int64_t time)
{
  return time * COST_PER_NANOSECOND * (BRANCH_DEPTH - 1) / cost;
}

/* No path leads through an instruction that cannot be followed, so the code
   within a budget after one is seen too seldom.  Keep that to a quarter of the
   code.  System calls have remainders instead.  */
uint32_t
budget_adapt (uint32_t cost, enum path_end end, uint32_t usual)
{
  return (end == END_BUDGET || end == END_SYSTEM_CALL
              ? MIN (cost + cost / PARTS_TO_RISE, usual)
              : MAX (cost - cost / PARTS_TO_FALL, MIN_COST));
}
