/* Being loaded by another GCC than the one that we were built for.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_OTHER_COMPILER_H
#define AFDO_PLUGIN_OTHER_COMPILER_H

/* Until this holds, hardly anything of GCC's is safe to use.  */
bool is_our_compiler (const plugin_gcc_version *version);

/* Start the plugin that is installed beside this one for VERSION, or else say
   how to get one.  Return as plugin_init does.  */
int hand_over (plugin_name_args *info, plugin_gcc_version *version);

#endif
