/* Stopping a thread for a moment.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/stop.h"

#include <stddef.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

bool
stop_request (struct stop *stop, pid_t pid, pid_t tid)
{
  *stop = (struct stop){ .pid = pid, .tid = tid };
  /* It runs on until the second call, but must not get past an exec unseen. */
  if (ptrace (PTRACE_SEIZE, tid, NULL, PTRACE_O_TRACEEXEC) != 0)
    return false;
  ptrace (PTRACE_INTERRUPT, tid, NULL, NULL);
  return true;
}

/* Only peek: waiting would take from the thread the signal that it stopped
   for, and that would be lost if we died.  */
static bool
peek (pid_t tid, siginfo_t *info)
{
  info->si_pid = 0;
  return waitid (P_PID, tid, info,
                 WSTOPPED | WEXITED | WNOHANG | WNOWAIT | __WALL)
         == 0;
}

static void
reap (struct stop *stop)
{
  waitpid (stop->tid, NULL, WNOHANG | __WALL);
  stop->state = STOP_GONE;
}

void
stop_reap_if_killed (struct stop *stop)
{
  siginfo_t info;
  if (stop->state != STOP_GONE && peek (stop->tid, &info) && info.si_pid
      && info.si_code != CLD_TRAPPED)
    reap (stop);
}

void
stop_poll (struct stop *stop)
{
  siginfo_t info;
  if (stop->state == STOP_GONE)
    return;
  if (!peek (stop->tid, &info))
    {
      /* A thread that execs takes the id of its process.  */
      stop->tid = stop->pid;
      if (!peek (stop->tid, &info))
        stop->state = STOP_GONE;
    }
  if (info.si_pid == 0)
    return;
  if (info.si_code != CLD_TRAPPED)
    reap (stop);
  else if (info.si_status >> 8 == PTRACE_EVENT_EXEC)
    {
      /* Have it stop again on its way out of the call.  Until we have waited,
         the kernel refuses requests about a thread whose id has changed.  */
      waitpid (stop->tid, NULL, WNOHANG | __WALL);
      ptrace (PTRACE_INTERRUPT, stop->tid, NULL, NULL);
      ptrace (PTRACE_CONT, stop->tid, NULL, NULL);
    }
  else if (info.si_status >> 8 != PTRACE_EVENT_STOP)
    {
      stop->state = STOP_FOR_SIGNAL;
      stop->signal = info.si_status;
    }
  else
    stop->state = ((info.si_status & 0xff) == SIGTRAP ? STOP_AS_ASKED
                                                      : STOP_FOR_JOB_CONTROL);
}

void
stop_release (struct stop *stop)
{
  stop->state
      = (ptrace (PTRACE_DETACH, stop->tid, NULL, (long)stop->signal) == 0
             ? STOP_GONE
             : STOP_AWAITED);
}
