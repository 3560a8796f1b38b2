/* Keeping to one processor for a while.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_AFFINITY_H
#define AFDO_RECORD_LOOKAHEAD_AFFINITY_H

#include <sched.h>
#include <stdbool.h>
#include <sys/types.h>

/* A zeroed one has not bound us.  */
struct affinity
{
  bool is_bound;
  cpu_set_t usual;
};

/* Bind the process PID to PROCESSOR for good.  Return whether that worked.  */
bool bind_to_processor (pid_t pid, int processor);

/* Note our usual processors.  Return whether they can be known.  */
bool affinity_init (struct affinity *affinity);

/* Keep to PROCESSOR until affinity_deinit.  */
void affinity_bind (struct affinity *affinity, int processor);

/* Bind the process PID to our usual processors other than PROCESSOR.  Return
   whether that worked.  */
bool affinity_keep_off (const struct affinity *affinity, pid_t pid,
                        int processor);

/* Whether we and N_THREADS others can each have a processor, with no other
   work in the way.  */
bool has_processors_for (size_t n_threads);

void affinity_deinit (struct affinity *affinity);

#endif
