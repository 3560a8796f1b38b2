/* The instructions that have been decoded.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* They are found by their bits, not by their address.  So none goes stale
   when code is replaced, and all processes share them.  */

#include "converter/record/lookahead/engine/aarch64/cache.h"

#include "converter/record/lookahead/engine/aarch64/stub.h"
#include "converter/record/lookahead/engine/hash.h"
#include "converter/record/lookahead/engine/pages.h"
#include "converter/record/lookahead/engine/path-end.h"

#define SLOT_BITS 16
#define N_SLOTS (1 << SLOT_BITS)
_Static_assert(N_SLOTS > MAX_STUBS, "a search ends at a free slot");

/* In the order in which they first ran.  The first is none.  */
static struct cached_instruction cache[MAX_STUBS];
static size_t n_cached = 1;
static uint16_t slots[N_SLOTS];

static uint16_t *
find_slot (uint32_t code)
{
  size_t i = hash_bits (code, SLOT_BITS);
  while (slots[i] && cache[slots[i]].code != code)
    i = (i + 1) % N_SLOTS;
  return &slots[i];
}

static void
discard_all (void)
{
  stubs_discard ();
  n_cached = 1;
  for (size_t i = 0; i < N_SLOTS; i++)
    slots[i] = 0;
}

const struct cached_instruction *
instruction_at (uint64_t address)
{
  if (address % INSTRUCTION_SIZE)
    end_path (END_FAULT, 0, 0);
  uint32_t code;
  __builtin_memcpy (&code, pages_require_code (address), sizeof code);
  if (n_cached == MAX_STUBS)
    discard_all ();
  uint16_t *slot = find_slot (code);
  if (!*slot)
    {
      instruction_decode (&cache[n_cached], code);
      *slot = n_cached++;
    }
  return &cache[*slot];
}
