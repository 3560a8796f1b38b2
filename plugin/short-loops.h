/* Vectorize the loops that were short in the training as without a profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_SHORT_LOOPS_H
#define AFDO_PLUGIN_SHORT_LOOPS_H

void register_short_loop_passes (const char *plugin_name);

#endif
