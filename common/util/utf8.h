/* Text for the formats that must be UTF-8.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_UTF8_H
#define AFDO_UTIL_UTF8_H

/* Return a copy of TEXT with "?" for each byte that is not part of a character
   in UTF-8.  */
char *valid_utf8 (const char *text);

#endif
