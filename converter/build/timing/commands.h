/* Time two shell commands against each other.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_TIMING_COMMANDS_H
#define AFDO_BUILD_TIMING_COMMANDS_H

#include "converter/build/timing/rounds.h"

/* Fill in the zeroed TIMING.  If the COMMANDS RACE, both run at once on one
   processor, where they meet the same noise.  */
struct error *time_commands (struct timing *timing,
                             const struct timing_options *options,
                             const char *const commands[N_SIDES], bool race);

#endif
