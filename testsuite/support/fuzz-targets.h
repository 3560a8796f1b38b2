/* Feeding arbitrary bytes to the parsers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_FUZZ_TARGETS_H
#define AFDO_FUZZ_TARGETS_H

#include <stdbool.h>
#include <stddef.h>

/* Each of these reads the SIZE bytes at DATA as a file, and returns whether
   they were accepted.  It aborts if the result makes no sense.  */
bool fuzz_recording (const void *data, size_t size);
bool fuzz_profile (const void *data, size_t size);

#endif
