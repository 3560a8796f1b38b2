/* Samples and estimated executions by block, over all kinds of samples.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_BLOCK_COUNTS_H
#define AFDO_REPORT_BLOCK_COUNTS_H

#include "converter/estimate/execution.h"

struct block_count
{
  uint64_t samples; /* Plain ones in it, and ranges over its start.  */
  uint64_t executions;
};

/* Samples that saw the code from address FIRST to LAST.  */
struct sampled_range
{
  uint64_t first, last, count;
  bool has_branches;
};

/* Without a recording, the pointers are null.  */
struct block_counts
{
  const struct binary *binary;
  struct execution *executions;  /* An stb array: one for each kind.  */
  struct sampled_range **ranges; /* An stb array for each function's symbol. */
};

/* RECORDED is an stb array of the samples of each kind.  */
void block_counts_init (struct block_counts *counts, struct binary *binary,
                        const struct recorded_binary *recorded);
void block_counts_deinit (struct block_counts *counts);

/* Whether the function that SYMBOL is part of got a sample.  */
bool block_counts_sampled (const struct block_counts *counts,
                           const struct symbol *symbol);

/* Return where the counted blocks of FUNCTION start, as an stb array.  */
uint64_t *block_counts_starts (const struct block_counts *counts,
                               const struct symbol *function);

/* Return the count of each block of CODE, which is cut at those starts; or
   null if nothing was recorded.  The caller frees the result.  */
struct block_count *block_counts_of (const struct block_counts *counts,
                                     const struct machine_function *code);

#endif
