/* Indices into the engine's tables.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_HASH_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_HASH_H

#include <stdint.h>

/* Return a hash of KEY that has BITS bits.  */
static inline uint64_t
hash_bits (uint64_t key, int bits)
{
  return key * 0x9e3779b97f4a7c15 >> (64 - bits);
}

#endif
