/* What a conditional jump tests.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_MACHINE_CONDITIONS_H
#define AFDO_BINARY_MACHINE_CONDITIONS_H

#include "converter/binary/machine/machine.h"

/* Return the outcome with which instruction number INDEX of CODE jumps, or
   NO_OUTCOME.  */
uint32_t outcome_if_taken (const struct binary *binary,
                           const struct machine_function *code,
                           uint32_t index);

#endif
