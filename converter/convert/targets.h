/* The binaries to convert, and which recorded samples are theirs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONVERT_TARGETS_H
#define AFDO_CONVERT_TARGETS_H

#include "converter/convert/account.h"
#include "converter/report/disassembly.h"

#include <regex.h>

struct target
{
  struct binary *binary;
  /* An stb array, with one part for each kind of samples.  */
  struct recorded_binary *parts;
  const char *matched_by;
  struct error *why_unsampled; /* Why it has no part, if it has none.  */
  bool is_other_build; /* That says that another build was recorded.  */
  bool is_not_rebuilt; /* So it seems, though it can be converted.  */
};

/* A zeroed set is empty.  */
struct targets
{
  struct target *all; /* An stb array.  */
};

/* Add the binary at PATH, unless that build is there already.  */
struct error *targets_add (struct targets *targets, const char *path,
                           const struct debug_search *search);

/* Move the samples of RECORDING to their targets, and enter the rest in
   ACCOUNT.  If RECORDED_AS is not null, the only target takes the binaries
   whose paths match it, whatever their builds.  */
struct error *targets_claim (struct targets *targets,
                             struct recording *recording,
                             const regex_t *recorded_as,
                             struct account *account);

/* Likewise, but first make a target of each binary of RECORDING that can be
   found with its debug information.  */
struct error *targets_discover (struct targets *targets,
                                struct recording *recording,
                                const struct debug_search *search,
                                struct account *account);

/* Apply disassembly_print to TARGETS.  */
struct error *targets_disassemble (const struct targets *targets,
                                   const struct disassembly_options *options);

void targets_deinit (struct targets *targets);

#endif
