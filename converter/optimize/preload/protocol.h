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

#endif
