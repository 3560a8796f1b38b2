/* Whether a call can be inlined.  GCC does not export its own checks.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_INLINABLE_H
#define AFDO_PLUGIN_INLINABLE_H

/* Return why CALL must not be inlined into the function CALLER, which has it
   or has inlined it, or null.  */
const char *inlining_obstacle (cgraph_node *caller, cgraph_edge *call);

#endif
