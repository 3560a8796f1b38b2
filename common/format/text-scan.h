/* The words of the text form: numbers, counts, positions and names.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_FORMAT_TEXT_SCAN_H
#define AFDO_FORMAT_TEXT_SCAN_H

#include "common/profile/profile.h"

#include <stddef.h>

#define BLANKS " \t"

/* Like a cursor, a scanner keeps its first error.  Its functions cut up and
   overwrite the text that they are given.  */
struct scanner
{
  const char *path;
  size_t line_number;
  struct profile *profile; /* Owns the names, and gives counts their kind.  */
  struct error *error;
};

void scanner_fail (struct scanner *scanner, const char *format, ...)
    __attribute__ ((format (printf, 2, 3)));

/* Return the first word of *TEXT, or "", and step over it.  */
char *scan_word (char **text);

/* Step over the blanks that *TEXT begins with, and return their width.  */
size_t scan_indent (char **text);

/* End SETTING at its first "=" and return what follows, or "".  */
char *scan_value (char *setting);

/* End TEXT at its last SEPARATOR and return what follows, or null.  */
char *scan_last_part (char *text, char separator);

/* Replace each \xHH in TEXT by its byte, and return TEXT.  */
char *scan_unescape (char *text);

/* Whether the first word of TEXT is a count.  */
bool looks_like_counts (const char *text);

/* Each of these reads the whole of TEXT.  */
uint64_t scan_number (struct scanner *scanner, const char *text,
                      uint64_t limit);
struct counts scan_counts (struct scanner *scanner, char *text);
struct position scan_position (struct scanner *scanner, char *text);
/* In a plain line, an offset may be taken modulo 65536.  */
struct position scan_plain_position (struct scanner *scanner, char *text);
const char *scan_string (struct scanner *scanner, char *text);
const char *scan_name (struct scanner *scanner, char *text);

/* Add TEXT, a count and then call targets, to POINT.  If WITH_UNITS, a target
   may be NAME@UNIT.  */
void scan_point (struct scanner *scanner, char *text, bool with_units,
                 struct point *point);

/* Add TEXT, which is "POSITION CLASS:COUNT...", to the values of INSTANCE.  */
void scan_histogram (struct scanner *scanner, char *text, enum value_kind kind,
                     struct instance *instance);

#endif
