/* Keep a count for each function that inlining has left some calls of.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_REMAINDERS_H
#define AFDO_PLUGIN_REMAINDERS_H

/* Call the first before the inliners run, and the second after.  */
void note_entries ();
void restore_remainders ();

#endif
