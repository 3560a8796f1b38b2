/* Finding other programs and our own parts, and asking programs questions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/programs.h"

#include "common/base.h"
#include "common/error.h"
#include "converter/child.h"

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

/* Append to the stb array *TEXT what DESCRIPTOR has ready, and return whether
   it had anything.  */
static bool
read_some (int descriptor, char **text)
{
  char buffer[BUFSIZ];
  ssize_t size = read (descriptor, buffer, sizeof buffer);
  if (size > 0)
    memcpy (arraddnptr (*text, size), buffer, size);
  return size > 0;
}

static struct error *
capture (struct child *child, const char *const *argv, char **text)
{
  int ends[2];
  if (pipe2 (ends, O_CLOEXEC) != 0)
    return error_from_errno (argv[0], "run");
  fcntl (ends[0], F_SETFL, O_NONBLOCK);
  const struct child_command command
      = { .argv = (char *const *)argv, .output = ends[1], .errors = ends[1] };
  struct error *err = child_init (child, &command);
  while (!err && child_wait (child, ends[0]))
    read_some (ends[0], text);
  while (read_some (ends[0], text))
    ;
  close (ends[0]);
  close (ends[1]);
  return err;
}

char *
program_capture (const char *const *argv, int *status)
{
  SCOPED (child) child = { 0 };
  AUTO_ARRAY char *text = NULL;
  struct error *err = capture (&child, argv, &text);
  /* There is no work to save, and the answer must not be believed.  */
  if (child.interrupted)
    raise (child.interrupted);
  while (arrlen (text) > 0 && isspace ((unsigned char)arrlast (text)))
    (void)arrpop (text);
  arrput (text, '\0');
  char *answer = xstrdup (err ? err->message : text);
  *status = err ? EXIT_NOT_FOUND : child.status;
  error_free (err);
  return answer;
}
