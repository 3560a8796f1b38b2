/* What recordings hold, tallied by binary and file offset.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORDING_H
#define AFDO_RECORDING_H

#include "converter/input/stack-store.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* The end of a branch that lies in another binary, or in none.  */
#define OFFSET_OUTSIDE UINT64_MAX

/* How often one address, range or branch was seen.  */
struct tally_entry
{
  /* File offsets.  A sampled address is in both.  A range runs from its first
     instruction to its last, and a branch from its source to its target.  */
  uint64_t from, to;
  uint64_t count;
  uint64_t first_sample; /* The rank of the earliest sample that held it.  */
  uint64_t events;       /* The sum of those samples' periods.  */
};

/* What a sampling period counts.  */
enum period_unit
{
  PERIOD_UNKNOWN,
  PERIOD_NANOSECONDS,
  PERIOD_CYCLES,
  PERIOD_INSTRUCTIONS,
  PERIOD_BRANCHES
};

/* The samples of one kind that fell in one binary.  */
struct sample_total
{
  uint64_t samples;
  uint64_t events; /* The sum of their periods; 0 if unknown.  */
  enum period_unit unit;
  bool precise; /* The sampled address has no skid.  */
};

/* What the addresses in a tally count from.  Later stages see only file
   offsets.  */
enum address_origin
{
  ORIGIN_FILE,
  ORIGIN_LINK,         /* They are the addresses of the ELF file.  */
  ORIGIN_KERNEL_TEXT,  /* The symbol _text.  */
  ORIGIN_KERNEL_STEXT, /* The symbol _stext.  */
  ORIGIN_MODULE        /* The section .text.  */
};

/* The path that the kernel is recorded under.  */
#define KERNEL_PATH "[kernel.kallsyms]"

/* The tallies are stb arrays, sorted by FROM and TO.  A reader gives plain
   samples or samples with branches, not both.  */
struct recorded_binary
{
  char *path;     /* As recorded; null if the input does not say.  */
  char *build_id; /* In hexadecimal; null if not recorded.  */
  struct sample_total plain, with_branches;
  struct tally_entry *addresses; /* Of the plain samples.  */
  struct tally_entry *ranges, *branches;

  /* A sample with branch records can fall in several binaries, which share
     its period by their ranges.  The account has it under only one: that of
     its newest range.  */
  uint64_t own_stacks;
  struct tally_entry *stack_addresses; /* Their addresses, only for dumps.  */
  struct stack_store stacks;
  enum address_origin origin;
};

/* Return whether A and B count the same thing, so that they can be added.  */
bool recorded_binary_compatible (const struct recorded_binary *a,
                                 const struct recorded_binary *b);

/* Add the samples of FROM to TO, keeping the units of TO.  */
void recorded_binary_add (struct recorded_binary *to,
                          const struct recorded_binary *from);
void recorded_binary_deinit (struct recorded_binary *binary);

/* So many samples, and so many ranges of their branch records.  */
struct amount
{
  uint64_t samples, ranges;
};

/* Why a sample or a range reached no binary.  */
enum skip_reason
{
  SKIP_OTHER_EVENT,
  SKIP_NO_MAPPING,
  SKIP_NO_BRANCHES,
  SKIP_BROKEN_RANGE,
  N_SKIP_REASONS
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
  struct amount total, skipped[N_SKIP_REASONS];
  char **warnings;    /* An stb array of lines that each name their file.  */
  char *first_script; /* Or null.  Later scripts must be of its kind.  */
  enum script_kind script_kind;
};

/* Told how far the file NAME has been read.  SIZE is 0 if unknown.  */
typedef void progress_function (const char *name, uint64_t done,
                                uint64_t size);

struct recording_options
{
  const char *event;    /* The name of the event to use, or null.  */
  bool ignore_branches; /* Use only the sampled addresses.  */
  bool keep_call_stacks;
  bool allow_no_samples;
  FILE *mapping_log;           /* Where to list each mapping used, or null.  */
  progress_function *progress; /* Or null.  */
};

/* Add the file PATH, of whatever kind, to RECORDING.  "-" is standard
   input.  */
struct error *recording_read (struct recording *recording, const char *path,
                              const struct recording_options *options);
void recording_deinit (struct recording *recording);

#endif
