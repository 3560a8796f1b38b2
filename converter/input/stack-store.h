/* The samples with call stacks that are kept for unwinding.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_STACK_STORE_H
#define AFDO_INPUT_STACK_STORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The outer frames and the older branches of a longer sample are dropped.  */
#define MAX_STORED_CALLERS 256
#define MAX_STORED_BRANCHES 1024

/* A store holds at most this many offsets, besides those of one sample.  */
#define MAX_STORED_OFFSETS (1 << 21)

/* Its offsets are the sampled address, the return addresses outwards, and the
   source and target of each branch, newest first.  */
struct stored_sample
{
  uint64_t count;
  uint16_t n_callers, n_branches;
  uint8_t level; /* See sampling_level.  */
};

static inline size_t
stored_sample_size (const struct stored_sample *sample)
{
  return 1 + sample->n_callers + 2 * (size_t)sample->n_branches;
}

/* Unwinding needs the binary, which is not known until the recordings have
   been read.  Contexts only divide counts that all samples have given, so a
   fair choice of samples will do: a full store drops half of them.  A zeroed
   store is empty.  */
struct stack_store
{
  struct stored_sample *samples; /* An stb array.  */
  uint64_t *offsets;             /* Likewise, for one sample after another.  */
  uint8_t min_level;             /* Samples of a lower level are dropped.  */
};

/* Return the level of the sample of RANK.  Half of all have at least 1, a
   quarter at least 2, and so on.  */
uint8_t sampling_level (uint64_t rank);

/* Add SAMPLE with its OFFSETS, if its level is high enough.  */
void stack_store_add (struct stack_store *store,
                      const struct stored_sample *sample,
                      const uint64_t *offsets);

void stack_store_merge (struct stack_store *to,
                        const struct stack_store *from);
void stack_store_deinit (struct stack_store *store);

#endif
