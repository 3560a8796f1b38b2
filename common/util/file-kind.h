/* Naming a file that is not the recording, profile or binary it should be.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_FILE_KIND_H
#define AFDO_UTIL_FILE_KIND_H

#include <stddef.h>

/* So much of a file tells its kind.  */
#define FILE_KIND_BYTES 4096

#define NAME_LINKED "name the program or library that it was linked into"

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
  /* The next step, if the kind has its own: in place of a recording or a
     profile, and in place of a binary.  */
  const char *advice, *binary_advice;
};

/* Return the kind of the file that starts with the SIZE bytes at START, or
   null.  For text this is a guess, so use it only to explain a failure.  */
const struct file_kind *file_kind_of (const void *start, size_t size);

#endif
