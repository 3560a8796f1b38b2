/* The one copy of stb's array code, and the making of new strings.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#define STB_DS_IMPLEMENTATION
#include "common/util/base.h"

#include <libiberty/safe-ctype.h>

/* This takes the place of libiberty's, which sizes its result by a parser that
   knows neither %zu nor %jd, and then takes their arguments for strings.  */
char *
xvasprintf (const char *format, va_list arguments)
{
  char *text;
  if (vasprintf (&text, format, arguments) < 0)
    xmalloc_failed (strlen (format));
  return text;
}

char *
printable (const char *text)
{
  char *copy = xstrdup (text);
  for (char *c = copy; *c; c++)
    if (ISCNTRL (*c))
      *c = '?';
  return copy;
}
