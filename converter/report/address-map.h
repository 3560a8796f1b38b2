/* The dump of where in the source the recorded addresses lie.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_ADDRESS_MAP_H
#define AFDO_REPORT_ADDRESS_MAP_H

#include "converter/binary/binary.h"
#include "converter/input/recording.h"

/* Write a row for each run of the addresses in SAMPLES that has one place in
   the source of BINARY.  */
void address_map_write (struct binary *binary,
                        const struct recorded_binary *samples, FILE *stream);

#endif
