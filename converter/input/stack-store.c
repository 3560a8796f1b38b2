/* The samples with call stacks that are kept for unwinding.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/stack-store.h"

#include "common/util/base.h"

/* Ranks are hashed, so that the choice cannot fall into step with a loop.  */
uint8_t
sampling_level (uint64_t rank)
{
  const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  uint64_t hash = (rank + 1) * golden_ratio;
  return __builtin_clzll ((hash ^ hash >> 32) * golden_ratio | 1);
}

static void
thin (struct stack_store *store)
{
  store->min_level++;
  size_t n_samples = 0, n_offsets = 0;
  const uint64_t *offsets = store->offsets;
  ARRAY_FOR_EACH (sample, store->samples)
    {
      size_t size = stored_sample_size (sample);
      if (sample->level >= store->min_level)
        {
          store->samples[n_samples++] = *sample;
          memmove (store->offsets + n_offsets, offsets,
                   size * sizeof *offsets);
          n_offsets += size;
        }
      offsets += size;
    }
  arrsetlen (store->samples, n_samples);
  arrsetlen (store->offsets, n_offsets);
}

void
stack_store_add (struct stack_store *store, const struct stored_sample *sample,
                 const uint64_t *offsets)
{
  while (arrlen (store->offsets) > MAX_STORED_OFFSETS)
    thin (store);
  if (sample->level < store->min_level)
    return;
  size_t size = stored_sample_size (sample);
  arrput (store->samples, *sample);
  memcpy (arraddnptr (store->offsets, size), offsets, size * sizeof *offsets);
}

void
stack_store_merge (struct stack_store *to, const struct stack_store *from)
{
  while (to->min_level < from->min_level)
    thin (to);
  const uint64_t *offsets = from->offsets;
  ARRAY_FOR_EACH (sample, from->samples)
    {
      stack_store_add (to, sample, offsets);
      offsets += stored_sample_size (sample);
    }
}

void
stack_store_deinit (struct stack_store *store)
{
  arrfree (store->samples);
  arrfree (store->offsets);
}
