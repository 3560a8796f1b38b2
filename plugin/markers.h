/* Statement markers for builds without -g.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_MARKERS_H
#define AFDO_PLUGIN_MARKERS_H

/* Make GCC mark where statements and inlined calls begin, as it does for -g.
   The profile's best counts are those of the markers, and the code must not
   depend on -g.  Call this before parsing.  */
void borrow_markers ();

/* Remove the markers again, unless the user's options asked for them.  */
void return_markers ();

#endif
