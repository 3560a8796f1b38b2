/* Align hot code, and the loops that other work may make hot.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_ALIGNMENT_H
#define AFDO_PLUGIN_ALIGNMENT_H

void register_alignment_passes (const char *name);

#endif
