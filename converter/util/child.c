/* Run another program, below a reaper that sees to its end.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/util/child.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/util/cleanup.h"
#include "converter/util/clock.h"
#include "converter/util/descendants.h"
#include "converter/util/reaper.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXIT_SIGNAL_BASE 128

/* Processes that use no clock tick for this long are idle.  */
#define IDLE_MS 200

/* Signals are held back for as long as there is any child.  */
static unsigned n_children;
static sigset_t old_mask;

static void
catch_signals (struct child *child)
{
  static const int numbers[] = { SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM };
  sigset_t caught;
  sigemptyset (&caught);
  for (size_t i = 0; i < ARRAY_SIZE (numbers); i++)
    sigaddset (&caught, numbers[i]);
  /* Under nohup, a hang-up is not meant for us.  */
  struct sigaction hang_up;
  if (sigaction (SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler == SIG_IGN)
    sigdelset (&caught, SIGHUP);
  sigprocmask (SIG_BLOCK, &caught, n_children++ ? NULL : &old_mask);
  child->signals = signalfd (-1, &caught, SFD_CLOEXEC);
}

static bool
open_pipe (struct child *child, const struct child_command *command)
{
  return ((command->output != CHILD_PIPE && command->errors != CHILD_PIPE)
          || (pipe2 (child->pipe, O_CLOEXEC) == 0
              && fcntl (child->pipe[0], F_SETFL, O_NONBLOCK) == 0));
}

static void
become_reaper (struct child *child, struct child_command command)
{
  if (command.output == CHILD_PIPE)
    command.output = child->pipe[1];
  if (command.errors == CHILD_PIPE)
    command.errors = child->pipe[1];
  /* If we die, a writer must not block for want of a reader.  */
  if (child->pipe[1])
    close (child->pipe[0]);
  sigset_t mask = old_mask;
  if (command.is_shielded)
    {
      sigaddset (&mask, SIGHUP);
      sigaddset (&mask, SIGQUIT);
    }
  reaper_run (&command, &mask, child->reaper->socket);
}

struct error *
child_init (struct child *child, const struct child_command *command)
{
  *child = (struct child){ .is_recorder = command->is_recorder };
  catch_signals (child);
  if (child->signals < 0 || !open_pipe (child, command)
      || !(child->reaper = cleanup_fork ()))
    return error_from_errno (command->argv[0], "run");
  if (child->reaper->pid == 0)
    become_reaper (child, *command);
  if (!reaper_receive (child->reaper->socket, &child->pid))
    child->pid = -ESRCH;
  if (child->pid > 0)
    return NULL;
  errno = -child->pid;
  return error_from_errno (command->argv[0], "run");
}

void
child_init_none (struct child *child)
{
  *child = (struct child){ 0 };
  catch_signals (child);
}

void
child_limit_time (double seconds)
{
  long long microseconds = llround (ceil (seconds * 1e6));
  struct itimerval timer
      = { .it_value = { microseconds / 1000000, microseconds % 1000000 } };
  setitimer (ITIMER_REAL, &timer, NULL);
}

static void
pass_on_signal (struct child *child)
{
  struct signalfd_siginfo info;
  if (read (child->signals, &info, sizeof info) != sizeof info)
    return;
  int number = (int)info.ssi_signo;
  if (number == SIGALRM)
    child->timed_out = true;
  else
    child->interrupted = number;
  if (number == SIGALRM || (child->is_recorder && number != SIGINT))
    number = SIGTERM;
  /* The terminal's own interrupts have reached the child already.  */
  else if (info.ssi_code == SI_KERNEL && number != SIGHUP)
    number = 0;
  if (child->reaper)
    reaper_send (child->reaper->socket, number);
}

static void
take_status (struct child *child)
{
  int status;
  if (!reaper_receive (child->reaper->socket, &status))
    {
      /* Someone has killed the reaper.  */
      descendants_signal (child->pid, SIGKILL, 0);
      kill (child->pid, SIGKILL);
      child->interrupted = SIGKILL;
      status = W_EXITCODE (0, SIGKILL);
    }
  /* Whatever the signal, a recorder ends its own child with SIGTERM.  */
  if (child->is_recorder && child->interrupted
      && status == W_EXITCODE (0, SIGTERM))
    status = W_EXITCODE (0, child->interrupted);
  child_limit_time (0);
  child->has_ended = true;
  child->end_time = monotonic_seconds ();
  child->status
      = (child->timed_out       ? 0
         : WIFSIGNALED (status) ? EXIT_SIGNAL_BASE + WTERMSIG (status)
                                : WEXITSTATUS (status));
}

/* Wait up to TIMEOUT milliseconds, as poll does, for a signal, the child's end
   or DESCRIPTOR, and see to it.  Return whether it was the last.  */
static bool
take_event (struct child *child, int descriptor, int timeout)
{
  bool has_news = child->reaper && !child->has_ended;
  struct pollfd events[]
      = { { .fd = child->signals, .events = POLLIN },
          { .fd = has_news ? child->reaper->socket : -1, .events = POLLIN },
          { .fd = descriptor, .events = POLLIN } };
  poll (events, ARRAY_SIZE (events), timeout);
  if (events[0].revents)
    {
      pass_on_signal (child);
      child->has_ended |= !child->reaper;
    }
  else if (events[1].revents)
    take_status (child);
  else
    return events[2].revents;
  return false;
}

bool
child_wait (struct child *child, int descriptor)
{
  while (!child->has_ended)
    if (take_event (child, descriptor, -1))
      return true;
  return false;
}

void
child_pause (struct child *child, int milliseconds)
{
  take_event (child, -1, milliseconds);
}

int
child_copy_output (struct child *child, FILE *stream)
{
  int cause = 0;
  bool is_running = true;
  for (;;)
    {
      is_running = is_running && child_wait (child, child->pipe[0]);
      char buffer[BUFSIZ];
      ssize_t size = read (child->pipe[0], buffer, sizeof buffer);
      if (size <= 0 && !is_running)
        return cause;
      if (size > 0 && !cause
          && (fwrite (buffer, size, 1, stream) != 1 || fflush (stream) != 0))
        {
          cause = errno;
          reaper_send (child->reaper->socket, SIGTERM);
        }
    }
}

bool
child_wait_for_daemons (struct child *child, unsigned seconds)
{
  uint64_t last_ticks = 0;
  for (unsigned ms = 0; ms < seconds * 1000 && !child->interrupted;
       ms += IDLE_MS)
    {
      if (take_event (child, child->reaper->socket, IDLE_MS))
        {
          child->end_time = monotonic_seconds ();
          return true;
        }
      AUTO_ARRAY struct descendant *left = descendants_of (child->reaper->pid);
      uint64_t ticks = 0;
      bool is_busy = false;
      ARRAY_FOR_EACH (process, left)
        {
          ticks += process->ticks;
          is_busy |= process->is_runnable;
        }
      if (!is_busy && ticks == last_ticks)
        return true;
      last_ticks = ticks;
      child->end_time = monotonic_seconds ();
    }
  return false;
}

void
child_release (struct child *child)
{
  if (child->interrupted || child->timed_out)
    return;
  cleanup_cancel (child->reaper);
  child->reaper = NULL;
}

double
child_stop (struct child *child)
{
  /* Only this tells our giving up from our death, which it may outlive.  */
  if (child->reaper)
    reaper_send (child->reaper->socket, 0);
  double seconds = child->reaper ? cleanup_run (child->reaper) : 0;
  child->reaper = NULL;
  return seconds;
}

void
child_deinit (struct child *child)
{
  if (child->pipe[1])
    {
      close (child->pipe[0]);
      close (child->pipe[1]);
    }
  child_stop (child);
  if (child->signals == 0)
    return;
  child_limit_time (0);
  close (child->signals);
  child->signals = 0;
  if (--n_children == 0)
    sigprocmask (SIG_SETMASK, &old_mask, NULL);
}
