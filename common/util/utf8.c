/* Sources, paths and symbols may be in any encoding.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/utf8.h"

#include "common/util/base.h"

#include <jansson.h>

char *
valid_utf8 (const char *text)
{
  char *copy = xstrdup (text);
  for (char *c = copy; *c; c++)
    if (*c & 0x80)
      {
        unsigned char lead = *c;
        size_t length = strnlen (c, 2 + (lead >= 0xe0) + (lead >= 0xf0));
        /* Jansson makes strings only of what is valid.  */
        json_auto_t *character = json_stringn (c, length);
        if (character)
          c += length - 1;
        else
          *c = '?';
      }
  return copy;
}
