/* A profile in the forms that other viewers read.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_EXPORT_H
#define AFDO_REPORT_EXPORT_H

#include "common/profile/profile.h"

#include <stdio.h>

/* The stacks are those of inlined calls, and of any calling contexts.  The
   weights are executions of lines.  The caller checks STREAM.  */
void export_folded (const struct profile *profile, FILE *stream);
void export_pprof (const struct profile *profile, FILE *stream);

#endif
