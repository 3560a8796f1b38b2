/* Have the lowering of switches follow their counts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_SWITCHES_H
#define AFDO_PLUGIN_SWITCHES_H

void register_switch_passes (const char *name);

#endif
