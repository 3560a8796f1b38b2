/* What a conversion is asked to do, and checks of the files that it names.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONVERT_REQUEST_H
#define AFDO_CONVERT_REQUEST_H

#include "converter/binary/binary.h"
#include "converter/context/context-options.h"
#include "converter/convert/profile-output.h"
#include "converter/input/recording.h"
#include "converter/report/disassembly.h"
#include "converter/report/time-use.h"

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
  struct time_use *time; /* If not null, the recordings are added to it.  */

  bool disassemble_only; /* List the binaries, and read no recording.  */
  struct disassembly_options listing;
};

/* Return false if PATTERN is no extended regular expression.  */
bool conversion_set_recorded_as (struct conversion_request *request,
                                 const char *pattern);

/* Check that the recordings and the directories to search can be read.  */
struct error *
conversion_check_inputs (const struct conversion_request *request);

/* Check that no output would replace a recording.  */
struct error *
conversion_check_outputs (const struct conversion_request *request);

/* Create the directory for the profiles, unless a writable one is there.  */
struct error *
conversion_make_directory (const struct conversion_request *request);

#endif
