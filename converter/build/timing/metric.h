/* A number that a command prints, such as requests a second.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_TIMING_METRIC_H
#define AFDO_BUILD_TIMING_METRIC_H

#include "converter/build/step.h"

/* Return null if PATTERN can pick a number, else what is wrong with it.  */
const char *metric_check_pattern (const char *pattern);

/* Set *VALUE to the geometric mean of the numbers in the log of STEP that the
   first group of the extended regular expression PATTERN matches.  */
struct error *metric_read (const char *pattern, const struct shell_step *step,
                           double *value);

#endif
