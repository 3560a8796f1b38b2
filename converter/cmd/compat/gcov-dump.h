/* The listing that google/autofdo's dump_gcov prints.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CMD_COMPAT_GCOV_DUMP_H
#define AFDO_CMD_COMPAT_GCOV_DUMP_H

#include "common/profile/profile.h"

#include <stdio.h>

/* Print the functions of the sorted PROFILE that have counts.  */
void gcov_dump (FILE *stream, const struct profile *profile);

#endif
