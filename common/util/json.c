/* Text and counts as JSON values.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/json.h"

#include "common/util/base.h"
#include "common/util/utf8.h"

json_t *
json_from_text (const char *text)
{
  if (!text)
    return json_null ();
  AUTO_FREE char *valid = valid_utf8 (text);
  return json_string (valid);
}

json_t *
json_from_count (uint64_t count)
{
  return json_integer (count > INT64_MAX ? INT64_MAX : (json_int_t)count);
}
