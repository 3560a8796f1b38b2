/* Which constant trips of loops an estimate can rely on.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_TIMER_TRIPS_H
#define AFDO_ESTIMATE_TIMER_TRIPS_H

#include "converter/binary/machine/machine.h"

/* Return for each block of CODE the trips that bind the loop which it heads,
   or 0.  SAMPLES may be null.  The caller frees the result.  */
uint32_t *binding_trips (const struct machine_function *code,
                         const struct dominance *dominance,
                         const double *samples);

#endif
