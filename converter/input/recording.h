/* What recordings hold, tallied by binary and file offset.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORDING_H
#define AFDO_RECORDING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

/* The tallies are stb arrays, sorted by FROM and TO.  */
struct recorded_binary
{
  char *path;     /* As recorded; null if the input does not say.  */
  char *build_id; /* In hexadecimal; null if not recorded.  */
  struct sample_total plain, with_branches;
  struct tally_entry *addresses; /* Of the plain samples.  */
  struct tally_entry *ranges, *branches;
};

#endif
