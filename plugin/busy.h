/* Let the functions where much of the time goes grow more, for speed.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_BUSY_H
#define AFDO_PLUGIN_BUSY_H

/* Do so as far as the unit can afford.  All functions must have their
   counts.  */
void favor_busy_functions ();

#endif
