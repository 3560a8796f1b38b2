/* Arguments that several commands take.  A bad one is a usage error.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_ARGUMENTS_H
#define AFDO_UTIL_ARGUMENTS_H

#include "common/util/error.h"

#include <argp.h>
#include <stdbool.h>
#include <stdint.h>

/* Return the value TEXT of OPTION, a whole number from LEAST to MOST.  */
uint64_t argument_number (struct argp_state *state, const char *option,
                          const char *text, uint64_t least, uint64_t most);

/* Likewise for a percentage from 0 to 100, with or without its sign.  */
double argument_percentage (struct argp_state *state, const char *option,
                            const char *text);

/* Likewise for a positive number of seconds.  */
double argument_seconds (struct argp_state *state, const char *option,
                         const char *text);

/* Unless ERR is null, free it and fail for bad usage, with PREFIX before its
   message.  */
void argument_check (struct argp_state *state, const char *prefix,
                     struct error *err);

/* Obey --param SETTING.  */
void argument_param (struct argp_state *state, const char *setting);

/* The options of the commands that rank functions.  Each command lists those
   that it takes, with its own help.  */
struct ranking_options
{
  size_t top;
  double threshold;
  bool json;
};

enum
{
  KEY_TOP = 'n',
  KEY_THRESHOLD = 't',
  KEY_RANKING_JSON = 0x2000
};

/* If KEY is one of those, set it in *OPTIONS from TEXT and return true.  */
bool argument_ranking (struct argp_state *state, int key, const char *text,
                       struct ranking_options *options);

/* Handle KEY for a command that takes exactly N profiles, and store them in
   PATHS.  This is the default case of its argp parser.  */
error_t argument_profiles (struct argp_state *state, int key, const char *text,
                           const char **paths, unsigned n);

#endif
