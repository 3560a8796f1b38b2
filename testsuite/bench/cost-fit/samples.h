/* The samples of one binary in a recording.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_SAMPLES_H
#define AFDO_SAMPLES_H

#include "converter/input/recording.h"

/* Add the file PATH to RECORDING, and set *SAMPLES to the part of it that is
   in a binary named like PROGRAM, or in one with no name.  */
struct error *read_samples (const char *program, const char *path,
                            struct recording *recording,
                            const struct recorded_binary **samples);

#endif
