/* Giving up all that the engine does not need.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_SANDBOX_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_SANDBOX_H

#include <stdbool.h>

/* From now on, allow only reading and writing the channel, and exiting.  On
   failure, return false with errno set.  */
bool sandbox_enter (void);

#endif
