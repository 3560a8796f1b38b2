/* The dump of what was recorded in one binary.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_PERF_MAPS_H
#define AFDO_REPORT_PERF_MAPS_H

#include "converter/input/recording.h"

/* List the addresses, ranges and branches of SAMPLES, most frequent first.
   Branches to and from other binaries are left out.  */
void perf_maps_write (const struct recorded_binary *samples, FILE *stream);

#endif
