/* Finding other programs and our own parts, and asking programs questions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/util/programs.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/util/child.h"

#include <ctype.h>
#include <fcntl.h>
#include <libgen.h>
#include <paths.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXIT_NOT_FOUND 127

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

/* Like program_capture, but send the standard error to ERRORS.  */
static char *
capture (const char *const *argv, char *const *envp, int errors, int *status)
{
  const struct child_command command = { .argv = (char *const *)argv,
                                         .envp = envp,
                                         .output = CHILD_PIPE,
                                         .errors = errors };
  SCOPED (child) child = { 0 };
  struct error *err = child_init (&child, &command);
  char *text;
  size_t size;
  FILE *stream = open_memstream (&text, &size);
  if (err)
    fputs (err->message, stream);
  else
    child_copy_output (&child, stream);
  fclose (stream);
  *status = err ? EXIT_NOT_FOUND : child.status;
  error_free (err);
  /* There is no work to save, and the answer must not be believed.  */
  if (child.interrupted)
    raise (child.interrupted);
  while (size > 0 && isspace ((unsigned char)text[size - 1]))
    text[--size] = '\0';
  return text;
}

char *
program_capture (const char *const *argv, char *const *envp, int *status)
{
  return capture (argv, envp, CHILD_PIPE, status);
}

char *
program_answer (const char *const *argv)
{
  int status, discard = open (_PATH_DEVNULL, O_WRONLY | O_CLOEXEC);
  AUTO_FREE char *output = capture (argv, NULL, discard, &status);
  close (discard);
  const char *newline = strrchr (output, '\n');
  return status == 0 ? xstrdup (newline ? newline + 1 : output) : NULL;
}
