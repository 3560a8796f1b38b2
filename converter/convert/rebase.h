/* Turning the addresses of a recorded binary into offsets in its file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONVERT_REBASE_H
#define AFDO_CONVERT_REBASE_H

#include "converter/binary/binary.h"
#include "converter/input/recorded-binary.h"

/* Make the addresses of SAMPLES, whatever they count from, file offsets of
   BINARY.  Those that lie in none of its code become OFFSET_OUTSIDE.  */
struct error *rebase_to_file_offsets (struct recorded_binary *samples,
                                      const struct binary *binary);

#endif
