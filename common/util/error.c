/* Errors as values.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/error.h"

#include "common/util/base.h"

#include <errno.h>
#include <stdarg.h>

struct error *
error_new (const char *format, ...)
{
  struct error *err = XCNEW (struct error);
  va_list arguments;
  va_start (arguments, format);
  err->message = xvasprintf (format, arguments);
  va_end (arguments);
  return err;
}

struct error *
error_from_errno (const char *path, const char *action)
{
  return error_new ("%s: cannot %s: %s", path, action, strerror (errno));
}

struct error *
error_quoting (struct error *err, const char *quotation)
{
  err->quotation = xstrdup (quotation);
  return err;
}

void
error_free (struct error *err)
{
  if (!err)
    return;
  free (err->message);
  free (err->quotation);
  free (err);
}
