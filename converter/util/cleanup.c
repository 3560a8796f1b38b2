/* Processes that tidy up after us, however we end.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/util/cleanup.h"

#include "common/util/base.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A signal handler walks the list, so each change to it is a single store.  */
static struct cleanup *_Atomic pending;

struct signal_block
signal_block_all (void)
{
  struct signal_block block;
  sigset_t all;
  sigfillset (&all);
  sigprocmask (SIG_BLOCK, &all, &block.old_mask);
  return block;
}

void
signal_block_deinit (struct signal_block *block)
{
  sigprocmask (SIG_SETMASK, &block->old_mask, NULL);
}

static void
run_pending (void)
{
  for (struct cleanup *cleanup = pending; cleanup; cleanup = cleanup->next)
    {
      close (cleanup->socket);
      TEMP_FAILURE_RETRY (waitpid (cleanup->pid, NULL, 0));
    }
}

static void
die_of_signal (int number)
{
  run_pending ();
  raise (number);
}

static void
install_handlers (void)
{
  static const int fatal_signals[]
      = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU };
  static bool installed;
  if (installed)
    return;
  installed = true;
  atexit (run_pending);
  /* If our parent left this ignored, there would be no status to wait for.  */
  signal (SIGCHLD, SIG_DFL);
  struct sigaction action
      = { .sa_handler = die_of_signal, .sa_flags = (int)SA_RESETHAND };
  sigfillset (&action.sa_mask);
  for (size_t i = 0; i < ARRAY_SIZE (fatal_signals); i++)
    {
      struct sigaction old;
      if (sigaction (fatal_signals[i], NULL, &old) == 0
          && old.sa_handler == SIG_DFL)
        sigaction (fatal_signals[i], &action, NULL);
    }
}

/* A copy has nothing to wait for, and holds up only those not urgent.  */
static void
become_copy (void)
{
  prctl (PR_SET_NAME, "afdo-cleanup");
  for (; pending; pending = pending->next)
    if (pending->is_urgent)
      close (pending->socket);
}

struct cleanup *
cleanup_fork (void)
{
  install_handlers ();
  int ends[2];
  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return NULL;
  struct signal_block block = signal_block_all ();
  pid_t pid = fork ();
  close (ends[pid != 0]);
  struct cleanup *cleanup = NULL;
  if (pid < 0)
    close (ends[0]);
  else
    {
      cleanup = XNEW (struct cleanup);
      *cleanup = (struct cleanup){ .pid = pid,
                                   .socket = ends[pid == 0],
                                   .next = pending };
      pending = cleanup;
    }
  if (pid == 0)
    become_copy ();
  else
    signal_block_deinit (&block);
  return cleanup;
}

struct cleanup *
cleanup_register (void (*action) (void *), void *data)
{
  struct cleanup *cleanup = cleanup_fork ();
  if (!cleanup || cleanup->pid != 0)
    return cleanup;
  setsid ();
  char byte;
  if (read (cleanup->socket, &byte, 1) <= 0)
    action (data);
  _exit (EXIT_SUCCESS);
}

void
cleanup_cancel (struct cleanup *cleanup)
{
  if (!cleanup)
    return;
  kill (cleanup->pid, SIGKILL);
  cleanup_run (cleanup);
}

double
cleanup_run (struct cleanup *cleanup)
{
  shutdown (cleanup->socket, SHUT_WR);
  struct rusage usage = { 0 };
  TEMP_FAILURE_RETRY (wait4 (cleanup->pid, NULL, 0, &usage));
  struct cleanup *_Atomic *link = &pending;
  while (*link != cleanup)
    link = &(*link)->next;
  *link = cleanup->next;
  close (cleanup->socket);
  free (cleanup);
  return ((double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec)
          + (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6);
}
