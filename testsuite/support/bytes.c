/* Building binary files in memory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/support/bytes.h"

#include "common/util/base.h"

void
put_padded (bytes *to, const void *source, size_t length, size_t size)
{
  for (size_t i = 0; i < size; i++)
    arrput (*to, i < length ? ((const unsigned char *)source)[i] : 0);
}

void
put (bytes *to, uint64_t number, size_t size)
{
  put_padded (to, &number, sizeof number, size);
}

void
put_all (bytes *to, bytes from)
{
  put_padded (to, from, arrlenu (from), arrlenu (from));
}

size_t
name_size (const char *name)
{
  return (strlen (name) + 8) / 8 * 8;
}

void
put_name (bytes *to, const char *name)
{
  put_padded (to, name, strlen (name), name_size (name));
}

void
put_hex (bytes *to, const char *hex, size_t size)
{
  for (size_t i = 0; i < size; i++)
    put (to,
         2 * i < strlen (hex)
             ? strtoul ((char[]){ hex[2 * i], hex[2 * i + 1], 0 }, NULL, 16)
             : 0,
         1);
}
