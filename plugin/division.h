/* Keep divisions by constants fast in code that the profile calls cold.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_DIVISION_H
#define AFDO_PLUGIN_DIVISION_H

void keep_divisions_fast (const char *plugin_name);

#endif
