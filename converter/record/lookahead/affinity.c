/* Keeping to one processor for a while.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/affinity.h"

bool
bind_to_processor (pid_t pid, int processor)
{
  cpu_set_t one;
  CPU_ZERO (&one);
  CPU_SET (processor, &one);
  return sched_setaffinity (pid, sizeof one, &one) == 0;
}

bool
affinity_init (struct affinity *affinity)
{
  return sched_getaffinity (0, sizeof affinity->usual, &affinity->usual) == 0;
}

void
affinity_bind (struct affinity *affinity, int processor)
{
  affinity->is_bound |= bind_to_processor (0, processor);
}

void
affinity_deinit (struct affinity *affinity)
{
  if (affinity->is_bound)
    sched_setaffinity (0, sizeof affinity->usual, &affinity->usual);
}
