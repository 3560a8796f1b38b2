/* Text and counts as JSON values.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/json.h"

#include "common/base.h"

json_t *
json_from_text (const char *text)
{
  json_t *value = text ? json_string (text) : json_null ();
  if (value)
    return value;
  AUTO_FREE char *ascii = xstrdup (text);
  for (char *c = ascii; *c; c++)
    if (*c & 0x80)
      *c = '?';
  return json_string (ascii);
}

json_t *
json_from_count (uint64_t count)
{
  return json_integer (count > INT64_MAX ? INT64_MAX : (json_int_t)count);
}
