/* Taking numbers and words off the start of a line.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/text-words.h"

#include "common/util/base.h"

#include <libiberty/safe-ctype.h>

/* strtoull would take signs and blanks, and is most of the time that a long
   script costs.  */
bool
take_hex (const char **text, uint64_t *number)
{
  const char *start = *text + ((*text)[0] == '0' && (*text)[1] == 'x' ? 2 : 0);
  const char *end = start;
  uint64_t value = 0;
  for (; ISXDIGIT (*end); end++)
    value = value << 4 | ((*end & 0xf) + 9 * (*end >> 6));
  if (end == start || end - start > 16)
    return false;
  *number = value;
  *text = end;
  return true;
}

bool
take_decimal (const char **text, uint64_t *number)
{
  if (!ISDIGIT (**text))
    return false;
  for (*number = 0; ISDIGIT (**text); ++*text)
    *number = saturating_add (saturating_multiply (*number, 10), **text - '0');
  return true;
}

bool
take_text (const char **text, const char *expected)
{
  if (!starts_with (*text, expected))
    return false;
  *text += strlen (expected);
  return true;
}
