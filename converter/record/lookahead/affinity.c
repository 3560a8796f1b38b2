/* Keeping to one processor for a while.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/affinity.h"

#include "common/util/base.h"
#include "converter/record/lookahead/proc.h"

#include <sys/sysinfo.h>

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

bool
affinity_keep_off (const struct affinity *affinity, pid_t pid, int processor)
{
  cpu_set_t others = affinity->usual;
  CPU_CLR (processor, &others);
  return sched_setaffinity (pid, sizeof others, &others) == 0;
}

bool
has_processors_for (size_t n_threads)
{
  struct affinity affinity;
  if (!affinity_init (&affinity)
      || n_threads >= (size_t)CPU_COUNT (&affinity.usual))
    return false;
  /* The fourth field starts with the number of threads that can run.  */
  AUTO_FREE char *load = proc_read ("loadavg");
  char *rest = load;
  for (int i = 0; i < 3; i++)
    strsep (&rest, " ");
  return rest && strtol (rest, NULL, 10) <= get_nprocs ();
}

void
affinity_deinit (struct affinity *affinity)
{
  if (affinity->is_bound)
    sched_setaffinity (0, sizeof affinity->usual, &affinity->usual);
}
