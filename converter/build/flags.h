/* The compiler options that use a profile, and the plugin that they load.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_FLAGS_H
#define AFDO_BUILD_FLAGS_H

#include <stdbool.h>
#include <stdio.h>

/* Set *PLUGIN to the absolute path of a plugin that the null-terminated
   command COMPILER can load.  Try only CHOSEN, unless that is null.  */
struct error *flags_find_plugin (const char *const *compiler,
                                 const char *chosen, char **plugin);

struct flags
{
  const char *plugin;  /* Null if neither a profile nor probes need it.  */
  const char *profile; /* Null for the build that is to be recorded.  */
  bool recordable;     /* Even with a profile.  */
  char **excluded;     /* An stb array of directories that do without it.  */
  bool probes, no_dependency;
};

/* Write FLAGS to STREAM as one line, which a shell and GCC's "@FILE" read
   alike.  */
void flags_write (const struct flags *flags, FILE *stream);

/* Fail if GCC would reject FLAGS.  */
struct error *flags_check (const struct flags *flags);

#endif
