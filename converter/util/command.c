/* The messages and the exit status of the running command.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/util/command.h"

#include "common/util/base.h"
#include "common/util/error.h"

#include <errno.h>
#include <stdarg.h>

void
command_note (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  AUTO_FREE char *text = xvasprintf (format, arguments);
  va_end (arguments);
  AUTO_FREE char *shown = printable (text);
  fprintf (stderr, "%s: %s\n", program_invocation_short_name, shown);
}

void
command_warn_of_all (const char *const *warnings)
{
  ARRAY_FOR_EACH (warning, warnings)
    command_note ("warning: %s", *warning);
}

int
command_finish (struct error *err)
{
  if (!err && (fflush (stdout) != 0 || ferror (stdout)))
    err = error_from_errno ("standard output", "write");
  if (!err)
    return EXIT_SUCCESS;
  command_note ("error: %s", err->message);
  if (err->quotation)
    fprintf (stderr, "%s\n", err->quotation);
  error_free (err);
  return EXIT_BAD_INPUT;
}
