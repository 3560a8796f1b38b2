/* Have hot calls of shared libraries bypass the PLT.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_LIBRARY_CALLS_H
#define AFDO_PLUGIN_LIBRARY_CALLS_H

void register_library_call_pass (const char *plugin_name);

#endif
