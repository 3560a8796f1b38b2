/* Bounded reading of binary data.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/cursor.h"
#include "testsuite/support/check.h"

static const unsigned char bytes[] = { 0x01, 0x02, 0x03, 0x04, 0x05 };

static struct cursor
start (void)
{
  return (struct cursor){
    .file = "input", .base = 0x100, .data = bytes, .size = sizeof bytes
  };
}

TEST (numbers_are_little_endian)
{
  struct cursor cur = start ();
  CHECK_EQ (cursor_number (&cur, 4, "word"), 0x04030201);
  CHECK_EQ (cursor_number (&cur, 1, "byte"), 5);
  CHECK_OK (cur.error);
}

TEST (first_error_is_kept_with_its_place)
{
  struct cursor cur = start ();
  CHECK (cursor_take (&cur, 2, "tag") == bytes);
  CHECK (!cursor_take (&cur, SIZE_MAX, "name"));
  CHECK_EQ (cursor_number (&cur, 1, "byte"), 0);
  CHECK_ERROR (cur.error, "input: offset 0x102: name");
}
