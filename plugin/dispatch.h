/* Let each handler of a hot interpreter have its own computed goto.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_DISPATCH_H
#define AFDO_PLUGIN_DISPATCH_H

/* All functions must have their counts.  */
void duplicate_dispatch ();

#endif
