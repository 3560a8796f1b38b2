/* Finding other programs and our own parts, and asking programs questions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/programs.h"

#include "common/base.h"
#include "common/error.h"

#include <ctype.h>
#include <libgen.h>
#include <paths.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXIT_NOT_FOUND 127
#define EXIT_SIGNAL_BASE 128

static bool
is_executable (const char *path)
{
  struct stat status;
  return (stat (path, &status) == 0 && S_ISREG (status.st_mode)
          && access (path, X_OK) == 0);
}

char *
program_find (const char *name)
{
  if (strchr (name, '/'))
    return is_executable (name) ? xstrdup (name) : NULL;
  const char *variable = getenv ("PATH");
  AUTO_FREE char *search = xstrdup (variable ? variable : _PATH_DEFPATH);
  for (char *rest = search; rest;)
    {
      const char *directory = strsep (&rest, ":");
      char *path = concat (*directory ? directory : ".", "/", name, NULL);
      if (is_executable (path))
        return path;
      free (path);
    }
  return NULL;
}

char *
program_own_part (const char *part)
{
  AUTO_FREE char *self = lrealpath ("/proc/self/exe");
  return concat (dirname (dirname (self)), "/", part, NULL);
}

int
program_exit_status (int wait_status)
{
  return (WIFSIGNALED (wait_status) ? EXIT_SIGNAL_BASE + WTERMSIG (wait_status)
                                    : WEXITSTATUS (wait_status));
}

static char *
read_trimmed (FILE *stream)
{
  AUTO_ARRAY char *text = NULL;
  for (int c; (c = getc (stream)) != EOF;)
    arrput (text, (char)c);
  while (arrlen (text) > 0 && isspace ((unsigned char)arrlast (text)))
    (void)arrpop (text);
  arrput (text, '\0');
  return xstrdup (text);
}

char *
program_capture (const char *const *argv, int *status)
{
  struct pex_obj *pipeline = pex_init (PEX_USE_PIPES, argv[0], NULL);
  int cause = 0;
  FILE *stream = NULL;
  if (!pex_run (pipeline, PEX_SEARCH | PEX_STDERR_TO_STDOUT, argv[0],
                (char *const *)argv, NULL, NULL, &cause))
    stream = pex_read_output (pipeline, 0);
  char *text = stream ? read_trimmed (stream) : xstrdup (strerror (cause));
  int wait_status = 0;
  *status = (stream && pex_get_status (pipeline, 1, &wait_status)
                 ? program_exit_status (wait_status)
                 : EXIT_NOT_FOUND);
  pex_free (pipeline);
  return text;
}

struct error *
program_copy_file (const char *from, const char *to)
{
  const char *const argv[] = { "cp", "-pf", "--", from, to, NULL };
  int status;
  AUTO_FREE char *complaint = program_capture (argv, &status);
  return status == 0 ? NULL
                     : error_new ("%s: cannot copy: %s", from, complaint);
}
