/* A child process that we outlive, so that Ctrl-C loses no work.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/child.h"

#include "common/base.h"
#include "common/error.h"
#include "converter/programs.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <spawn.h>
#include <sys/signalfd.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static void
catch_signals (struct child *child)
{
  static const int numbers[]
      = { SIGCHLD, SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM };
  sigset_t caught;
  sigemptyset (&caught);
  for (size_t i = 0; i < ARRAY_SIZE (numbers); i++)
    sigaddset (&caught, numbers[i]);
  /* Under nohup, a hang-up is not meant for us.  */
  struct sigaction hang_up;
  if (sigaction (SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler == SIG_IGN)
    sigdelset (&caught, SIGHUP);
  /* If our parent left this ignored, there would be no status to wait for.  */
  signal (SIGCHLD, SIG_DFL);
  sigprocmask (SIG_BLOCK, &caught, &child->old_mask);
  child->signals = signalfd (-1, &caught, SFD_CLOEXEC);
}

struct error *
child_init (struct child *child, char *const *argv, char *const *envp,
            int output)
{
  catch_signals (child);
  if (child->signals < 0)
    return error_from_errno (argv[0], "watch");
  posix_spawnattr_t attributes;
  posix_spawnattr_init (&attributes);
  posix_spawnattr_setflags (&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawnattr_setsigmask (&attributes, &child->old_mask);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init (&actions);
  if (output != STDOUT_FILENO)
    posix_spawn_file_actions_adddup2 (&actions, output, STDOUT_FILENO);
  int cause
      = posix_spawn (&child->pid, argv[0], &actions, &attributes, argv, envp);
  posix_spawn_file_actions_destroy (&actions);
  posix_spawnattr_destroy (&attributes);
  errno = cause;
  return cause ? error_from_errno (argv[0], "run") : NULL;
}

void
child_limit_time (double seconds)
{
  long long microseconds = llround (ceil (seconds * 1e6));
  struct itimerval timer
      = { .it_value = { microseconds / 1000000, microseconds % 1000000 } };
  setitimer (ITIMER_REAL, &timer, NULL);
}

/* Act on one signal, and return whether the child is still running.  */
static bool
handle_signal (struct child *child)
{
  struct signalfd_siginfo info;
  if (read (child->signals, &info, sizeof info) != sizeof info)
    return true;
  if (info.ssi_signo == SIGALRM)
    {
      child->timed_out = true;
      kill (child->pid, SIGTERM);
    }
  else if (info.ssi_signo != SIGCHLD)
    {
      child->interrupted = true;
      /* The terminal's own signals have reached the child already.  */
      if (info.ssi_code != SI_KERNEL)
        kill (child->pid, (int)info.ssi_signo);
    }

  int wait_status;
  if (waitpid (child->pid, &wait_status, WNOHANG) != child->pid)
    return true;
  child_limit_time (0);
  child->status = child->timed_out ? 0 : program_exit_status (wait_status);
  return false;
}

bool
child_wait (struct child *child, int descriptor)
{
  for (;;)
    {
      struct pollfd events[] = { { .fd = child->signals, .events = POLLIN },
                                 { .fd = descriptor, .events = POLLIN } };
      poll (events, ARRAY_SIZE (events), -1);
      if (events[0].revents && !handle_signal (child))
        return false;
      if (events[1].revents)
        return true;
    }
}

void
child_deinit (struct child *child)
{
  if (child->signals <= 0)
    return;
  close (child->signals);
  sigprocmask (SIG_SETMASK, &child->old_mask, NULL);
}
