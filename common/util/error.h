/* Errors as values.  A function that can fail returns one, or null.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_ERROR_H
#define AFDO_UTIL_ERROR_H

/* MESSAGE reads "FILE: PLACE: cause; next step", with no final newline.  */
struct error
{
  char *message;
  char *quotation; /* The lines that another program said of it, or null.  */
};

struct error *error_new (const char *format, ...)
    __attribute__ ((format (printf, 1, 2), returns_nonnull));

/* Return "PATH: cannot ACTION: " and the text of errno.  */
struct error *error_from_errno (const char *path, const char *action)
    __attribute__ ((returns_nonnull));

/* Return ERR, with a copy of QUOTATION.  */
struct error *error_quoting (struct error *err, const char *quotation)
    __attribute__ ((returns_nonnull));

void error_free (struct error *err);

#endif
