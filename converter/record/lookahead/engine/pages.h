/* The copy of the thread's memory, fetched as it is touched.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_PAGES_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_PAGES_H

#include "converter/record/lookahead/protocol.h"

#include <stddef.h>
#include <sys/mman.h>

typedef uint64_t unaligned_word __attribute__ ((aligned (1), may_alias));

/* Forget all pages but those that EXCHANGE starts with.  */
void pages_start (struct exchange *exchange);

/* Return the copy of the byte at ADDRESS, which the rest of its page follows,
   or null unless the thread has ACCESS to it, such as PROT_READ.  */
uint8_t *pages_find (uint64_t address, int access);

/* These end the path if the thread has no such access.  */
uint8_t *pages_require (uint64_t address, int access);
const uint8_t *pages_require_code (uint64_t address);
void pages_read (uint64_t address, void *to, size_t size);
void pages_write (uint64_t address, const void *from, size_t size);

/* Return how many bytes the page of ADDRESS has from there on.  */
static inline size_t
page_room (uint64_t address)
{
  return COPY_PAGE_SIZE - address % COPY_PAGE_SIZE;
}

/* Like memcpy, with general registers only.  */
static inline void
copy_bytes (void *to, const void *from, size_t size)
{
  uint8_t *out = to;
  const uint8_t *in = from;
  for (; size >= 8; size -= 8, in += 8, out += 8)
    *(unaligned_word *)out = *(const unaligned_word *)in;
  while (size--)
    *out++ = *in++;
}

#endif
