/* Tests of the bounded store of samples with call stacks.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/stack-store.h"
#include "testsuite/support/check.h"

#define N_CALLERS 99
#define N_PLACES 4

/* Add N samples, which take turns at the N_PLACES from FIRST_PLACE.  */
static void
fill (struct stack_store *store, uint64_t n, uint64_t first_place)
{
  for (uint64_t rank = 0; rank < n; rank++)
    {
      uint64_t offsets[1 + N_CALLERS] = { first_place + rank % N_PLACES };
      offsets[N_CALLERS] = offsets[0];
      struct stored_sample sample = { 1, N_CALLERS, 0, sampling_level (rank) };
      stack_store_add (store, &sample, offsets);
    }
}

/* Return the share of STORE's samples that lie at PLACE.  */
static double
share_at (const struct stack_store *store, uint64_t place)
{
  size_t found = 0, n = arrlenu (store->samples);
  for (size_t i = 0; i < n; i++)
    {
      const uint64_t *offsets = store->offsets + i * (1 + N_CALLERS);
      CHECK_EQ (offsets[N_CALLERS], offsets[0]);
      found += offsets[0] == place;
    }
  return (double)found / (double)n;
}

TEST (a_small_recording_is_kept_whole)
{
  SCOPED (stack_store) store = { 0 };
  fill (&store, 1000, 0);
  CHECK_EQ (arrlen (store.samples), 1000);
}

TEST (a_large_one_is_thinned_fairly)
{
  SCOPED (stack_store) store = { 0 };
  fill (&store, 200000, 0);
  CHECK (arrlen (store.offsets) <= MAX_STORED_OFFSETS + 1 + N_CALLERS);
  CHECK (arrlen (store.offsets) > MAX_STORED_OFFSETS / 3);
  for (uint64_t place = 0; place < N_PLACES; place++)
    CHECK_NEAR (share_at (&store, place), 1.0 / N_PLACES, 0.02);
}

TEST (merged_stores_keep_their_proportions)
{
  SCOPED (stack_store) small = { 0 };
  SCOPED (stack_store) large = { 0 };
  fill (&small, 10000, 0);
  fill (&large, 90000, N_PLACES);
  stack_store_merge (&small, &large);
  CHECK_NEAR (share_at (&small, 0), 0.1 / N_PLACES, 0.005);
}
