/* Writing google/autofdo's text sample files.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CMD_COMPAT_TEXT_SAMPLES_H
#define AFDO_CMD_COMPAT_TEXT_SAMPLES_H

#include "converter/input/recording.h"

/* Write the ranges, sampled addresses and branches of SAMPLES.  */
void text_samples_write (FILE *stream, const struct recorded_binary *samples);

#endif
