/* A whole conversion, from recordings and binaries to profiles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONVERSION_H
#define AFDO_CONVERSION_H

#include "converter/binary/binary.h"
#include "converter/context/context-options.h"
#include "converter/input/recording.h"
#include "converter/profile-output.h"
#include "converter/report/disassembly.h"

#include <regex.h>

/* The files that a conversion can write beside the profile.  */
enum side_file
{
  SIDE_REPORT,
  SIDE_PERF_MAPS,
  SIDE_ADDRESS_MAP,
  N_SIDE_FILES
};

enum verbosity
{
  VERBOSITY_NORMAL,
  VERBOSITY_QUIET, /* The account is printed only to explain a failure.  */
  VERBOSITY_VERBOSE
};

struct conversion_request
{
  const char **recordings; /* An stb array.  */
  const char **binaries;   /* Likewise; if empty, all that can be found.  */
  bool has_recorded_as;
  regex_t recorded_as; /* Matches the recorded paths of the only binary.  */
  struct recording_options reading;
  struct debug_search search;
  struct context_options contexts;

  struct profile_output profile;
  const char *directory; /* If not null, one profile a binary goes here.  */
  const char *side_files[N_SIDE_FILES]; /* Null where not wanted.  */
  bool allow_empty;
  enum verbosity verbosity;

  bool disassemble_only; /* List the binaries, and read no recording.  */
  struct disassembly_options listing;
};

void conversion_request_deinit (struct conversion_request *request);

/* Return false if PATTERN is no extended regular expression.  */
bool conversion_set_recorded_as (struct conversion_request *request,
                                 const char *pattern);

/* Carry out REQUEST, with the account and warnings on standard error.  */
struct error *convert (const struct conversion_request *request);

#endif
