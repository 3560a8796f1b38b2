/* Taking numbers and words off the start of a line.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_TEXT_WORDS_H
#define AFDO_INPUT_TEXT_WORDS_H

#include <stdbool.h>
#include <stdint.h>

#define HEX_DIGITS "0123456789abcdef"

static inline bool
is_blank (char c)
{
  return c == ' ' || c == '\t';
}

static inline const char *
skip_blanks (const char *text)
{
  while (is_blank (*text))
    text++;
  return text;
}

/* Each of these steps *TEXT over what it names and returns true, or leaves it
   and returns false.  A hexadecimal number may begin with 0x.  */
bool take_hex (const char **text, uint64_t *number);
bool take_decimal (const char **text, uint64_t *number);
bool take_text (const char **text, const char *expected);

#endif
