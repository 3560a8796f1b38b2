/* Keep the loop optimizations that the profile turns on to hot loops.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_COLD_LOOPS_H
#define AFDO_PLUGIN_COLD_LOOPS_H

/* Whether a build without a profile might vectorize LOOP.  */
bool suits_plain_cost_model (class loop *loop);

void register_cold_loop_passes (const char *name);

#endif
