/* Taking its processor from a thread.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/preempt.h"

#include "converter/record/lookahead/clock.h"
#include "converter/record/lookahead/proc.h"

#include <sys/syscall.h>
#include <unistd.h>

/* Long enough for the thread to get going again after our arrival.  */
#define NAP (50 * MICROSECOND)
#define MAX_NAPS 4

/* Linux 6.12 lets the shorter turn go first, and 6.5 the thread that slept. */
#define TURN (300 * MICROSECOND)

/* The first version of the kernel's struct sched_attr.  */
struct scheduling
{
  uint32_t size, policy;
  uint64_t flags;
  int32_t nice;
  uint32_t priority;
  uint64_t runtime, deadline, period;
};

void
preempt_allow (void)
{
  struct scheduling now;
  if (syscall (SYS_sched_getattr, 0, &now, sizeof now, 0) == 0
      && now.policy == SCHED_OTHER)
    {
      now.runtime = TURN;
      syscall (SYS_sched_setattr, 0, &now, 0);
    }
}

/* A real-time thread would never give way.  */
static bool
can_preempt (const struct affinity *affinity,
             const struct thread_status *status)
{
  return (!status->is_real_time
          && CPU_ISSET (status->processor, &affinity->usual));
}

void
preempt (struct affinity *affinity, pid_t pid, pid_t tid)
{
  if (!affinity_init (affinity))
    return;
  struct thread_status status;
  for (int naps = 0; naps < MAX_NAPS && proc_read_thread (pid, tid, &status)
                     && can_preempt (affinity, &status);
       naps++)
    {
      if (status.processor == sched_getcpu () && status.state == 'R')
        return;
      affinity_bind (affinity, status.processor);
      nanosleep (&(struct timespec){ .tv_nsec = NAP }, NULL);
    }
}
