/* The samples that fell in one binary, tallied by file offset.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_RECORDED_BINARY_H
#define AFDO_INPUT_RECORDED_BINARY_H

#include "converter/input/stack-store.h"
#include "converter/input/tally.h"

/* What a sampling period counts.  */
enum period_unit
{
  PERIOD_UNKNOWN,
  PERIOD_NANOSECONDS,
  PERIOD_CYCLES,
  PERIOD_INSTRUCTIONS,
  PERIOD_BRANCHES
};

/* What the processor itself chose as samples, as Arm SPE does, where no
   interrupt took them.  */
enum trace_kind
{
  TRACE_NONE,
  TRACE_OPERATIONS,
  TRACE_BRANCHES /* Those that were taken are in the tally of branches too.  */
};

/* The samples of one kind that fell in one binary.  */
struct sample_total
{
  uint64_t samples;
  uint64_t events; /* The sum of their periods; 0 if unknown.  */
  enum period_unit unit;
  bool precise; /* The sampled address has no skid.  */
  bool looked_ahead;
  enum trace_kind trace;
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

/* What speaks against taking samples for those of a file, where they have no
   build id.  */
enum build_mismatch
{
  MISMATCH_NONE,
  MISMATCH_WRITTEN_SINCE,  /* Perhaps with the same bytes, after the end.  */
  MISMATCH_FILE_CHANGED,   /* Another file is at their path by now.  */
  MISMATCH_SEVERAL_BUILDS, /* Another file was recorded at their path too.  */
  MISMATCH_OTHERS_HAVE_IDS /* They are in none of the binaries that have one.
                            */
};

/* The path that the kernel is recorded under.  */
#define KERNEL_PATH "[kernel.kallsyms]"

/* A retpoline leaves by a return, which may go through two more thunks.  */
#define RETPOLINE_EXITS 3

/* The tallies are stb arrays, sorted by FROM and TO.  A reader gives plain
   samples or samples with branches, not both.  */
struct recorded_binary
{
  char *path;     /* As recorded; null if the input does not say.  */
  char *build_id; /* In hexadecimal; null if not recorded.  */
  struct sample_total plain, with_branches;
  struct tally_entry *addresses; /* Of the plain samples.  */
  struct tally_entry *ranges, *branches;
  struct tally_entry *values; /* Each TO is a key; see value_key.  */
  /* From a branch into what looks like a retpoline, to where that returned,
     and to where the next branches went.  */
  struct tally_entry *retpolines[RETPOLINE_EXITS];
  /* Where looks ahead began.  The events are nanoseconds.  */
  struct tally_entry *times;

  /* A sample with branch records can fall in several binaries, which share
     its period by their ranges.  The account has it under only one: that of
     its newest range.  */
  uint64_t own_stacks;
  struct tally_entry *stack_addresses; /* Their addresses, only for dumps.  */
  struct stack_store stacks;
  enum address_origin origin;
  enum build_mismatch mismatch;
};

/* Return whether A and B count the same thing, so that they can be added.  */
bool recorded_binary_compatible (const struct recorded_binary *a,
                                 const struct recorded_binary *b);

/* Add the samples of FROM to TO, keeping the units of TO.  */
void recorded_binary_add (struct recorded_binary *to,
                          const struct recorded_binary *from);

/* Return the sum of the stb array PARTS, whatever their kinds.  It has no
   units, so it is only for dumps.  */
struct recorded_binary
recorded_binary_sum (const struct recorded_binary *parts);

/* Return a new tally of the sampled addresses, with branches or without.  */
struct tally_entry *
recorded_binary_all_addresses (const struct recorded_binary *binary);

/* Apply tally_rescale_by_period to all that a profile is made from.  */
void recorded_binary_rescale (struct recorded_binary *binary);

/* Return a word for how BINARY was sampled.  */
const char *recorded_binary_method (const struct recorded_binary *binary);

/* Whether PATH is what perf calls memory that no file is behind.  */
bool path_is_anonymous (const char *path);

/* Whether BINARY is a program or a library, rather than a part of the kernel
   or code that has no file.  */
bool recorded_binary_is_user_file (const struct recorded_binary *binary);

void recorded_binary_deinit (struct recorded_binary *binary);

#endif
