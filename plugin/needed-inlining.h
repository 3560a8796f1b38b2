/* Keep the inlining without which a program may not build.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_NEEDED_INLINING_H
#define AFDO_PLUGIN_NEEDED_INLINING_H

/* Have GCC inline such functions into cold code too.  */
void keep_needed_inlining ();

#endif
