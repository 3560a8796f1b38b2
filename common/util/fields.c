/* Bytes in memory, and records of tagged fields in them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/fields.h"

#include "common/util/base.h"

#include <endian.h>

#define MAX_ULEB_SIZE 10

void
buffer_put (struct buffer *buffer, const void *bytes, size_t size)
{
  if (size)
    memcpy (arraddnptr (buffer->bytes, size), bytes, size);
}

void
buffer_put_number (struct buffer *buffer, size_t size, uint64_t number)
{
  number = htole64 (number);
  buffer_put (buffer, &number, size);
}

void
buffer_deinit (struct buffer *buffer)
{
  arrfree (buffer->bytes);
}

static size_t
encode_uleb (unsigned char *bytes, uint64_t number)
{
  size_t size = 0;
  for (; number > 0x7f; number >>= 7)
    bytes[size++] = number | 0x80;
  bytes[size++] = number;
  return size;
}

static void
put_uleb (struct buffer *buffer, uint64_t number)
{
  unsigned char bytes[MAX_ULEB_SIZE];
  buffer_put (buffer, bytes, encode_uleb (bytes, number));
}

void
field_put_number (struct buffer *buffer, unsigned tag, uint64_t number)
{
  if (!number)
    return;
  put_uleb (buffer, 2ULL * tag);
  put_uleb (buffer, number);
}

size_t
field_begin (struct buffer *buffer, unsigned tag)
{
  put_uleb (buffer, 2ULL * tag + 1);
  return arrlenu (buffer->bytes);
}

void
field_end (struct buffer *buffer, size_t start)
{
  unsigned char bytes[MAX_ULEB_SIZE];
  size_t size = encode_uleb (bytes, arrlenu (buffer->bytes) - start);
  arrinsn (buffer->bytes, start, size);
  memcpy (buffer->bytes + start, bytes, size);
}

static uint64_t
take_uleb (struct cursor *cur, struct field *record)
{
  uint64_t number = 0;
  for (int shift = 0; shift < 64 && record->start < record->end; shift += 7)
    {
      uint64_t byte = cur->data[record->start++];
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80)
        return number;
    }
  cursor_fail (cur, "a number has no end");
  return 0;
}

bool
field_next (struct cursor *cur, struct field *record, struct field *field)
{
  if (cur->error || record->start == record->end)
    return false;
  uint64_t key = take_uleb (cur, record), number = take_uleb (cur, record);
  uint64_t size = key & 1 ? number : 0;
  if (size > record->end - record->start)
    cursor_fail (cur, "a field is longer than its record");
  if (cur->error)
    return false;
  *field = (struct field){ .tag = key / 2,
                           .number = key & 1 ? 0 : number,
                           .start = record->start,
                           .end = record->start + size };
  record->start = field->end;
  return true;
}

void
field_numbers (struct cursor *cur, struct field record, uint64_t *numbers,
               size_t n_tags)
{
  memset (numbers, 0, n_tags * sizeof *numbers);
  for (struct field field; field_next (cur, &record, &field);)
    if (field.tag < n_tags)
      numbers[field.tag] = field.number;
}
