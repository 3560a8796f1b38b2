/* Seeing which files a shell command opens.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_OPTIMIZE_WATCH_H
#define AFDO_BUILD_OPTIMIZE_WATCH_H

#include <stdbool.h>
#include <stdio.h>

/* Sees the current directory, the files and directories that the commands
   name, the files that their scripts name, and what symbolic links lead to.
   All paths are absolute, and all arrays are stb arrays.  */
struct watch
{
  char **opened; /* Perhaps with repeats, and with some that are gone.  */
  char **listed; /* The directories whose entries were read.  */

  const char *const *ignored;
  char **roots, **directories;
  struct cleanup *listener;
  FILE *events;
};

/* Start to watch for COMMANDS, apart from the directories IGNORED.  */
void watch_init (struct watch *watch, const char *const *commands,
                 const char *const *ignored);

/* Fill in OPENED and LISTED, and return whether they are complete.  */
bool watch_finish (struct watch *watch);

void watch_deinit (struct watch *watch);

/* Whether PATH is neither in the directories IGNORED nor Git's own.  */
bool watch_concerns (const char *path, const char *const *ignored);

#endif
