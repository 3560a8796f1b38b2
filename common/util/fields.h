/* Bytes in memory, and records of tagged fields in them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_FIELDS_H
#define AFDO_UTIL_FIELDS_H

#include "common/util/cursor.h"

#include <stdbool.h>

/* A zeroed buffer is empty.  */
struct buffer
{
  unsigned char *bytes; /* An stb array.  */
};

void buffer_put (struct buffer *buffer, const void *bytes, size_t size);

/* Append the low SIZE bytes of NUMBER, little-endian.  */
void buffer_put_number (struct buffer *buffer, size_t size, uint64_t number);

void buffer_deinit (struct buffer *buffer);

/* A record is a run of fields.  A field begins with twice its tag, plus 1 if
   it holds bytes.  Then comes a number, or a size and that many bytes.  All
   three are ULEB128.  So a reader can skip a field that it does not know.  */

/* Append a number, unless it is 0: that is the value of a missing field.  */
void field_put_number (struct buffer *buffer, unsigned tag, uint64_t number);

/* Make all that was appended between these two calls the bytes of a field.
   START is the result of the first.  */
size_t field_begin (struct buffer *buffer, unsigned tag);
void field_end (struct buffer *buffer, size_t start);

struct field
{
  uint64_t tag;
  uint64_t number;
  size_t start, end; /* Where the bytes are in the cursor's data.  */
};

/* Read into *FIELD the first field of RECORD, and remove it from RECORD.
   Return false if there is none, or CUR has an error.  */
bool field_next (struct cursor *cur, struct field *record,
                 struct field *field);

/* Set NUMBERS[TAG] from RECORD for each tag below N_TAGS.  */
void field_numbers (struct cursor *cur, struct field record, uint64_t *numbers,
                    size_t n_tags);

#endif
