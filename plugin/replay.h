/* Repeat the hot inlining of the profiled binary.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_REPLAY_H
#define AFDO_PLUGIN_REPLAY_H

#include "plugin/unit-profile.h"

/* Do so in every function, so that each inlined copy gets its own counts.
   Functions whose last call is inlined may vanish.  */
void replay_inlining (unit_profile &profile);

/* Clean up the current function after a change to it, doing what the TODO
   flags ask, and rebuild its call-graph edges.  */
void cleanup_function (unsigned todo);

#endif
