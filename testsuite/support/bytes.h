/* Building binary files in memory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BYTES_H
#define AFDO_BYTES_H

#include <stddef.h>
#include <stdint.h>

typedef unsigned char *bytes; /* An stb array.  */

/* Each of these appends to *TO.  Where there is a SIZE, the value is padded
   with zeros or cut to that many bytes.  */
void put (bytes *to, uint64_t number, size_t size);
void put_padded (bytes *to, const void *source, size_t length, size_t size);
void put_hex (bytes *to, const char *hex, size_t size);
void put_all (bytes *to, bytes from);

/* A name ends with zeros up to a whole word, and so has name_size bytes.  */
void put_name (bytes *to, const char *name);
size_t name_size (const char *name);

#endif
