/* Count once a function that several units define.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_COMDAT_H
#define AFDO_PLUGIN_COMDAT_H

void register_comdat_pass (const char *name);

#endif
