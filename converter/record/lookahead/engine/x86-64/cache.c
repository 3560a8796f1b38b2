/* The instructions that have been decoded.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* They are found by their bytes, not by their address.  So none goes stale
   when code is replaced, and all processes share them.  */

#include "converter/record/lookahead/engine/x86-64/cache.h"

#include "converter/record/lookahead/engine/path-end.h"
#include "converter/record/lookahead/engine/hash.h"
#include "converter/record/lookahead/engine/pages.h"
#include "converter/record/lookahead/engine/x86-64/stub.h"
#include "converter/record/lookahead/engine/x86-64/vectors.h"

#define CACHE_SIZE 65536
#define INDEX_BITS 17
#define CODE_SIZE (CODE_WORDS * sizeof (uint64_t))

/* They are kept in the order in which they first ran, since a miss in the
   processor's caches costs more than following several.  The first is none. */
static _Alignas(64) struct cached_instruction cache[CACHE_SIZE];
static size_t n_cached = 1;
static uint16_t by_hash[1 << INDEX_BITS];
static struct cached_instruction *previous = cache;

/* Set CODE to the bytes at ADDRESS, and return how many of them exist.  */
static size_t
fetch_code (uint64_t address, uint64_t code[CODE_WORDS])
{
  const uint8_t *bytes = pages_require_code (address);
  size_t room = page_room (address);
  if (room >= CODE_SIZE)
    {
      copy_bytes (code, bytes, CODE_SIZE);
      return CODE_SIZE;
    }
  copy_bytes (code, bytes, room);
  bytes = pages_find (address + room, PROT_EXEC);
  if (!bytes)
    return room;
  copy_bytes ((uint8_t *)code + room, bytes, CODE_SIZE - room);
  return CODE_SIZE;
}

static bool
matches (uint16_t index, const uint64_t code[CODE_WORDS])
{
  return (index != 0 && index < n_cached && cache[index].code[0] == code[0]
          && cache[index].code[1] == code[1]);
}

static uint16_t
add (const uint64_t code[CODE_WORDS])
{
  vectors_save ();
  if (n_cached == CACHE_SIZE || stubs_are_full ())
    {
      stubs_discard ();
      n_cached = 1;
    }
  copy_bytes (cache[n_cached].code, code, CODE_SIZE);
  instruction_decode (&cache[n_cached]);
  return n_cached++;
}

static uint16_t
find_or_add (const uint64_t code[CODE_WORDS])
{
  uint16_t *slot
      = &by_hash[hash_bits (code[0] ^ hash_bits (code[1], 63), INDEX_BITS)];
  if (!matches (*slot, code))
    *slot = add (code);
  return *slot;
}

const struct cached_instruction *
instruction_at (uint64_t address)
{
  uint64_t code[CODE_WORDS] = { 0 };
  size_t size = fetch_code (address, code);
  uint16_t index = previous->successor;
  if (!matches (index, code))
    index = previous->successor = find_or_add (code);
  previous = &cache[index];
  if (previous->length > size)
    end_path (END_MEMORY, 0, 0);
  return previous;
}
