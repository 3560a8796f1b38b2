/* Calls that never return.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_MACHINE_NO_RETURN_H
#define AFDO_BINARY_MACHINE_NO_RETURN_H

#include "converter/binary/machine/decoder.h"

/* Whether CALL, which has EFFECT, is known to go to a function that never
   returns.  */
bool call_never_returns (const struct binary *binary,
                         const struct instruction *call,
                         const struct effect *effect);

#endif
