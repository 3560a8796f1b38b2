/* What "afdo optimize" and the library that it preloads agree on.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PRELOAD_PROTOCOL_H
#define AFDO_PRELOAD_PROTOCOL_H

#include "common/base.h"

/* This variable names a directory with the files below.  */
#define BUILD_DIRECTORY_VARIABLE "AFDO_BUILD_DIRECTORY"

/* A link to the library.  */
#define LIBRARY_FILE "/add-flags.so"

/* The options to add for every compiler, in the build to be recorded.  */
#define RECORDING_FLAGS_FILE "/flags"

/* Otherwise, this file has the options for the one at the real path
   COMPILER.  */
static inline char *
compiler_flags_file (const char *directory, const char *compiler)
{
  char *file = concat (directory, "/flags-", compiler, NULL);
  for (char *c = file + strlen (file) - strlen (compiler); *c; c++)
    if (*c == '/')
      *c = '#';
  return file;
}

/* Each compilation of a source file appends three null-terminated strings: the
   compiler, the source, and the last -O option.  */
#define LOG_FILE "/compilations"

/* Return whether PATH is named like a file that GCC compiles.  */
static inline bool
is_source_name (const char *path)
{
  static const char *const suffixes[]
      = { ".c", ".cc",  ".cp",  ".cpp", ".cxx", ".c++",
          ".f", ".for", ".f90", ".f95", ".f03", ".f08" };
  const char *suffix = strrchr (path, '.');
  for (size_t i = 0; suffix && i < ARRAY_SIZE (suffixes); i++)
    if (strcasecmp (suffix, suffixes[i]) == 0)
      return true;
  return false;
}

#endif
