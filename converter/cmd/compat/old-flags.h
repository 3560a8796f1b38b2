/* The command lines of google/autofdo's tools, which follow Abseil's rules.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CMD_COMPAT_OLD_FLAGS_H
#define AFDO_CMD_COMPAT_OLD_FLAGS_H

#include "converter/cmd/subcommand.h"

#include <stdbool.h>
#include <stdint.h>

/* A flag takes one dash or two, and its value after "=" or as the next word.
   A boolean is given as NAME, noNAME or NAME=false.  The last one wins.  */
struct old_flag
{
  const char *name;
  const char *doc; /* Null to keep it out of --help.  */
  /* Where the value goes: one of these is set.  */
  const char **text;
  bool *boolean;
  uint64_t *number;
  double *real;
};

/* The words that are no flags, as an stb array.  */
extern const char **old_words;

/* Set the flags of TOOL, which end with one that has no name, from ARGV,
   --flagfile and --fromenv.  Exit on bad usage.  */
void old_flags_parse (const struct subcommand *tool, int argc, char **argv);

/* Warn of OLD_WORDS, for a tool that takes only flags.  */
void old_words_ignore (void);

/* Print MESSAGE, and exit as for bad usage.  */
void old_usage_error (const char *message) __attribute__ ((noreturn));

/* Return the gcov version to write when --gcov_version is REQUESTED.  GCC's
   makefiles ask for versions that it no longer reads.  */
static inline unsigned
old_gcov_version (uint64_t requested)
{
  return requested == 3 ? 3 : 2;
}

#endif
