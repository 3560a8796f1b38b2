/* The command lines of google/autofdo's tools, which follow Abseil's rules.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CMD_COMPAT_OLD_FLAGS_H
#define AFDO_CMD_COMPAT_OLD_FLAGS_H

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

struct old_tool
{
  const char *args_doc, *doc;   /* As for argp.  */
  const struct old_flag *flags; /* Ended by one with no name.  */
};

/* The words that are no flags, and the memory that values point into.  */
struct old_arguments
{
  const char **words; /* An stb array.  */
  char **buffers;     /* Likewise.  */
};

/* Set the flags of TOOL from ARGV, --flagfile and --fromenv, and fill the
   zeroed ARGUMENTS.  Exit on bad usage.  */
void old_flags_parse (const struct old_tool *tool, int argc, char **argv,
                      struct old_arguments *arguments);

/* Warn of the words in ARGUMENTS, for a tool that takes only flags.  */
void old_arguments_ignore_words (const struct old_arguments *arguments);

void old_arguments_deinit (struct old_arguments *arguments);

#endif
