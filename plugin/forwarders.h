/* Mend the counts of the blocks that dead code elimination adds.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_FORWARDERS_H
#define AFDO_PLUGIN_FORWARDERS_H

/* Make the plugin called NAME do so, if this GCC needs it.  */
void register_forwarder_passes (const char *name);

#endif
