/* What each pass of GCC takes to be hot, and to be never executed.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_PASS_THRESHOLDS_H
#define AFDO_PLUGIN_PASS_THRESHOLDS_H

void register_thresholds (const char *plugin_name);

#endif
