/* A GCC that was moved from its configured prefix, or is given -B, looks in
   its own directory before COMPILER_PATH.  Preloaded into a build, this hands
   the program that it found there over to compiler.sh all the same.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* glibc gives a constructor the program's arguments.  */
static void __attribute__ ((constructor)) hand_over (int argc, char **argv)
{
  const char *directory = getenv ("AFDO_WORK_DIRECTORY");
  const char *done = getenv ("AFDO_REAL_PROGRAM");
  if (argc == 0 || !directory || !getenv ("COLLECT_GCC")
      || (done && strcmp (basename (done), basename (argv[0])) == 0))
    return;
  char *script;
  if (asprintf (&script, "%s/programs/%s", directory, basename (argv[0])) < 0)
    return;
  if (access (script, X_OK) == 0)
    {
      setenv ("AFDO_REAL_PROGRAM", argv[0], 1);
      execv (script, argv);
    }
  free (script);
}
