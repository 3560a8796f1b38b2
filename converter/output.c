/* Output files that appear whole or not at all.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/output.h"

#include "common/base.h"
#include "common/error.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

/* The temporary files that exist.  A signal handler walks the list, so each
   change to it is a single store.  */
static struct pending
{
  const char *name;
  struct pending *_Atomic next;
} * _Atomic pending_files;

static void
remove_pending_files (void)
{
  for (struct pending *file = pending_files; file; file = file->next)
    unlink (file->name);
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

static void
remember_temporary (struct output *output, char *name)
{
  struct pending *file = XNEW (struct pending);
  file->name = output->temporary = name;
  file->next = pending_files;
  pending_files = file;
}

static void
forget_temporary (struct output *output)
{
  struct pending *_Atomic *link = &pending_files;
  while ((*link)->name != output->temporary)
    link = &(*link)->next;
  struct pending *file = *link;
  *link = file->next;
  free (file);
  free (output->temporary);
  output->temporary = NULL;
}

static mode_t
new_file_mode (void)
{
  mode_t mask = umask (0);
  umask (mask);
  return DEFFILEMODE & ~mask;
}

static FILE *
open_temporary (struct output *output, mode_t mode)
{
  install_cleanup ();
  char *name = concat (output->path, ".XXXXXX", NULL);
  int descriptor = mkostemp (name, O_CLOEXEC);
  if (descriptor < 0)
    {
      free (name);
      return NULL;
    }
  remember_temporary (output, name);
  fchmod (descriptor, mode);
  return fdopen (descriptor, "w");
}

struct error *
output_init (struct output *output, const char *path)
{
  *output = (struct output){ 0 };
  if (strcmp (path, "-") == 0 || strcmp (path, "/dev/stdout") == 0)
    {
      output->path = xstrdup ("standard output");
      output->stream = stdout;
      return NULL;
    }

  struct stat old;
  bool exists = stat (path, &old) == 0;
  /* Replace the file that a link points to, not the link.  */
  output->path
      = exists && S_ISREG (old.st_mode) ? lrealpath (path) : xstrdup (path);
  if (exists && !S_ISREG (old.st_mode))
    output->stream = fopen (path, "we");
  else
    output->stream = open_temporary (output, exists ? old.st_mode & ACCESSPERMS
                                                    : new_file_mode ());
  return output->stream ? NULL : error_from_errno (path, "create");
}

struct error *
output_commit (struct output *output)
{
  FILE *stream = output->stream;
  output->stream = NULL;
  bool failed = ferror (stream);
  failed |= (stream == stdout ? fflush (stream) : fclose (stream)) != 0;
  if (failed)
    return error_from_errno (output->path, "write");
  if (!output->temporary)
    return NULL;
  if (rename (output->temporary, output->path) != 0)
    return error_from_errno (output->path, "replace");
  forget_temporary (output);
  return NULL;
}

void
output_deinit (struct output *output)
{
  if (output->stream && output->stream != stdout)
    fclose (output->stream);
  if (output->temporary)
    {
      unlink (output->temporary);
      forget_temporary (output);
    }
  free (output->path);
  *output = (struct output){ 0 };
}
