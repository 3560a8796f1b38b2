/* Passes over the whole program, which only the link runs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_LINK_PASS_H
#define AFDO_PLUGIN_LINK_PASS_H

/* Have the plugin NAME call RUN before or after the IPA pass OTHER.  */
void add_link_pass (const char *name, pass_positioning_ops where,
                    const char *other, void (*run) ());

#endif
