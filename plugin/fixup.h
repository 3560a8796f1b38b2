/* Fix up the counts that GCC's passes have broken.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_FIXUP_H
#define AFDO_PLUGIN_FIXUP_H

/* Add the passes that do so, for the plugin NAME.  */
void register_fixup_passes (const char *name);

#endif
