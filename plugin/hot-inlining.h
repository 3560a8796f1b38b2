/* Inline the hot calls that are too large for GCC, by gain for each byte.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_HOT_INLINING_H
#define AFDO_PLUGIN_HOT_INLINING_H

/* Let that be done in the function DECL, unless its options speak against it.
   It has its counts.  */
void allow_hot_inlining (tree decl);

void register_hot_inlining_pass (const char *name);

#endif
