/* Make the profile a proper input of the build: named in dependency files,
   and leaving no trace of its path in objects.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_REPRODUCIBLE_H
#define AFDO_PLUGIN_REPRODUCIBLE_H

/* Have -MD and its kin name the profile at PATH.  */
void depend_on_profile (const char *plugin_name, const char *path);

/* Keep PLUGIN's options and -fauto-profile out of the command line that GCC
   records in debug information and LTO objects.  */
void hide_options (const plugin_name_args *plugin);

#endif
