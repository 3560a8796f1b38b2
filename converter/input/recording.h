/* What recordings hold, tallied by binary and file offset.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_RECORDING_H
#define AFDO_INPUT_RECORDING_H

#include "converter/input/drop-reason.h"
#include "converter/input/recorded-binary.h"

#include <stdio.h>

/* So many samples, and so many ranges of their branch records.  */
struct amount
{
  uint64_t samples, ranges;
};

/* What the samples that "perf script" printed consist of.  */
enum script_kind
{
  SCRIPT_PLAIN,
  SCRIPT_BRANCHES,
  SCRIPT_HYBRID,
  N_SCRIPT_KINDS
};

/* The sum of any number of files.  A zeroed recording is empty.  */
struct recording
{
  struct recorded_binary *binaries; /* An stb array.  */
  struct amount total, skipped[N_DROP_REASONS];
  /* The nanoseconds that looking ahead found in no binary.  */
  uint64_t kernel_time, unmapped_time;
  const char **warnings; /* An stb array of lines that each name their file. */
  char *first_script;    /* Or null.  Later scripts must be of its kind.  */
  enum script_kind script_kind;
};

struct recording_options
{
  const char *event;    /* The name of the event to use, or null.  */
  bool ignore_branches; /* Use only the sampled addresses.  */
  bool keep_call_stacks;
  bool allow_no_samples;
  FILE *mapping_log; /* Where to list each mapping used, or null.  */
  bool shows_progress;
};

void recording_deinit (struct recording *recording);

#endif
