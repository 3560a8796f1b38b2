/* The latest taken branches and the open calls of one thread, and samples of
   them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_EMULATE_QEMU_HISTORY_H
#define AFDO_RECORD_EMULATE_QEMU_HISTORY_H

#include <stdbool.h>
#include <stdint.h>

/* Larger than BRANCH_DEPTH, because the slot after the newest branch is
   written whether or not a branch was taken.  */
#define RING_SIZE 64

struct shadow_frame
{
  uint64_t return_address;
  uint64_t slot; /* Where the call stored it; 0 if unknown.  */
};

struct branch_history
{
  /* Counts of taken branches.  */
  uint64_t taken, next_sample, last_sample, period;
  struct
  {
    uint64_t from, to;
  } ring[RING_SIZE];
  uint64_t random;
  struct shadow_frame *frames; /* An stb array.  */
};

/* Whose a sample is, and whether it has a call stack.  */
struct sample_source
{
  uint32_t pid, tid;
  uint16_t mode; /* Such as PERF_RECORD_MISC_USER.  */
  bool stacks;
};

/* Advance STATE, which threads may share, and return a random number.  */
uint64_t next_random (uint64_t *state);

/* From now on, have a sample fall due about every PERIOD taken branches.  */
void branch_history_start (struct branch_history *history, uint64_t period,
                           uint64_t seed);

/* Note that control went FROM one instruction TO another, and return whether a
   sample is due.  This does not branch on IS_TAKEN, which the processor could
   not predict.  */
static inline bool
branch_history_add (struct branch_history *history, uint64_t from, uint64_t to,
                    bool is_taken)
{
  history->ring[history->taken % RING_SIZE].from = from;
  history->ring[history->taken % RING_SIZE].to = to;
  history->taken += is_taken;
  return history->taken == history->next_sample;
}

void branch_history_call (struct branch_history *history,
                          struct shadow_frame frame);
void branch_history_return (struct branch_history *history, uint64_t address);

/* Put the sample that is due into the channel.  */
void branch_history_sample (struct branch_history *history,
                            struct sample_source source);

void branch_history_deinit (struct branch_history *history);

#endif
