/* The functions that the compiler may call by itself.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Those of the C library would change the thread's vector registers.  */

#include "converter/record/lookahead/engine/pages.h"

__attribute__ ((used)) void *
memcpy (void *to, const void *from, size_t size)
{
  copy_bytes (to, from, size);
  return to;
}

__attribute__ ((used)) void *
memset (void *to, int byte, size_t size)
{
  uint8_t *out = to;
  for (; size >= 8; size -= 8, out += 8)
    *(unaligned_word *)out = (uint8_t)byte * (UINT64_MAX / UINT8_MAX);
  while (size--)
    *out++ = byte;
  return to;
}
