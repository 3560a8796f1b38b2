/* Text and counts as JSON values.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_JSON_H
#define AFDO_UTIL_JSON_H

#include <jansson.h>
#include <stdint.h>

/* TEXT may be null, and need not be UTF-8.  COUNT saturates.  */
json_t *json_from_text (const char *text);
json_t *json_from_count (uint64_t count);

#endif
