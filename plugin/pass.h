/* The pass that stands in for GCC's readers of profiles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_PASS_H
#define AFDO_PLUGIN_PASS_H

/* Make the plugin called NAME apply the profile PATH to this unit.  */
void register_profile_pass (const char *name, const char *path);

#endif
