/* Names, text and numbers as the reports show them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/util/display.h"

#include "common/util/base.h"

#include <libiberty/demangle.h>
#include <math.h>

char *
display_name (const char *name, bool with_parameters)
{
  char *demangled = cplus_demangle_v3 (
      name, with_parameters ? DMGL_PARAMS | DMGL_ANSI : 0);
  return demangled ? demangled : xstrdup (name);
}

bool
display_name_matches (const char *name, const char *wanted)
{
  AUTO_FREE char *bare = display_name (name, false);
  AUTO_FREE char *full = display_name (name, true);
  return (strcmp (name, wanted) == 0 || strcmp (bare, wanted) == 0
          || strcmp (full, wanted) == 0);
}

void
display_text (FILE *stream, const char *text)
{
  AUTO_FREE char *shown = printable (text);
  fputs (shown, stream);
}

void
display_function (FILE *stream, const char *name, const char *unit)
{
  AUTO_FREE char *shown = display_name (name, true);
  display_text (stream, shown);
  if (!unit)
    return;
  fputs (" [", stream);
  display_text (stream, lbasename (unit));
  putc (']', stream);
}

char *
build_id_text (const void *bytes, size_t size)
{
  char *text = XCNEWVEC (char, 2 * size + 1);
  for (size_t i = 0; i < size; i++)
    snprintf (text + 2 * i, 3, "%02x", ((const unsigned char *)bytes)[i]);
  return text;
}

double
percentage (uint64_t part, uint64_t whole)
{
  return whole ? 100.0 * (double)part / (double)whole : 0;
}

bool
percentage_is_below (double percent, double least)
{
  return round (100 * percent) / 100 < least;
}

void
json_print (FILE *stream, json_t *value)
{
  json_dumpf (value, stream, JSON_INDENT (2) | JSON_REAL_PRECISION (6));
  putc ('\n', stream);
  json_decref (value);
}
