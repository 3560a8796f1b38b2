/* A private temporary directory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_SCRATCH_H
#define AFDO_UTIL_SCRATCH_H

struct scratch
{
  char *path; /* Absolute.  */
  struct cleanup *cleanup;
};

struct error *scratch_init (struct scratch *scratch);

/* Remove the directory and all that it holds.  */
void scratch_deinit (struct scratch *scratch);

#endif
