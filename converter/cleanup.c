/* Remove temporary files even if a signal ends the program.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/cleanup.h"

#include "common/base.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* The temporary files that exist.  A signal handler walks the list, so each
   change to it is a single store.  */
static struct pending
{
  const char *name;
  struct pending *_Atomic next;
} * _Atomic pending_files;

/* A signal handler may not read a directory, but it may start a program.  */
static void
remove_tree (const char *path)
{
  pid_t child = fork ();
  if (child == 0)
    {
      execl ("/bin/rm", "rm", "-rf", "--", path, NULL);
      _exit (EXIT_FAILURE);
    }
  if (child > 0)
    waitpid (child, NULL, 0);
}

static void
remove_pending_files (void)
{
  for (struct pending *file = pending_files; file; file = file->next)
    if (unlink (file->name) != 0 && errno == EISDIR)
      remove_tree (file->name);
}

static void
die_of_signal (int number)
{
  remove_pending_files ();
  raise (number);
}

static void
install_cleanup (void)
{
  static const int fatal_signals[]
      = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ };
  static bool installed;
  if (installed)
    return;
  installed = true;
  atexit (remove_pending_files);
  const struct sigaction action
      = { .sa_handler = die_of_signal, .sa_flags = (int)SA_RESETHAND };
  for (size_t i = 0; i < ARRAY_SIZE (fatal_signals); i++)
    {
      struct sigaction old;
      if (sigaction (fatal_signals[i], NULL, &old) == 0
          && old.sa_handler == SIG_DFL)
        sigaction (fatal_signals[i], &action, NULL);
    }
}

void
cleanup_remember (const char *path)
{
  install_cleanup ();
  struct pending *file = XNEW (struct pending);
  file->name = path;
  file->next = pending_files;
  pending_files = file;
}

void
cleanup_forget (const char *path)
{
  struct pending *_Atomic *link = &pending_files;
  while ((*link)->name != path)
    link = &(*link)->next;
  struct pending *file = *link;
  *link = file->next;
  free (file);
}
