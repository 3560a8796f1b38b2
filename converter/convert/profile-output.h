/* Writing a profile where and how the command line asks.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONVERT_PROFILE_OUTPUT_H
#define AFDO_CONVERT_PROFILE_OUTPUT_H

#include "common/profile/profile.h"
#include "converter/util/output.h"

#include <argp.h>

/* Where -fauto-profile looks by default.  */
#define DEFAULT_PROFILE "fbdata.afdo"

struct profile_output
{
  /* What was asked for.  A command may set these before or after parsing.  */
  const char *path;
  const char *gcc;       /* The compiler to write for, or null.  */
  unsigned gcov_version; /* 2, 3, or 0 to follow the compiler.  */
  bool as_text;
  const char *label; /* To replace those that it has, or null.  */

  unsigned gcc_major; /* 0 until it is known.  */
  struct output file;
};

/* The options -o, --gcc, --gcov-version, --format and --label, as a child
   parser whose input is a struct profile_output.  */
extern const struct argp profile_output_argp;

/* Ask the compiler its version, unless that is known.  Call this before any
   long work, so that a mistake shows at once.  */
struct error *profile_output_choose_compiler (struct profile_output *output);

/* Likewise, and create the temporary file.  */
struct error *profile_output_open (struct profile_output *output);

/* Sort PROFILE, write it and give the file its name, opening OUTPUT first if
   need be.  */
struct error *profile_output_write (struct profile_output *output,
                                    struct profile *profile);

void profile_output_deinit (struct profile_output *output);

#endif
