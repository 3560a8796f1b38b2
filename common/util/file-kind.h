/* Naming a file that was given in place of a recording or a profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_FILE_KIND_H
#define AFDO_UTIL_FILE_KIND_H

#include <stddef.h>

/* So much of a file tells its kind.  */
#define FILE_KIND_BYTES 4096

enum file_role
{
  ROLE_RECORDING,
  ROLE_PROFILE,
  ROLE_BINARY,
  ROLE_FOREIGN /* No command reads it.  */
};

struct file_kind
{
  const char *name; /* With its article.  */
  enum file_role role;
  const char *advice; /* Null unless the kind has a next step of its own.  */
};

/* Return the kind of the file that starts with the SIZE bytes at START, or
   null.  For text this is a guess, so use it only to explain a failure.  */
const struct file_kind *file_kind_of (const void *start, size_t size);

#endif
