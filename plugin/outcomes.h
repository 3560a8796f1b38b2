/* See what GCC's own passes make of hot code.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_OUTCOMES_H
#define AFDO_PLUGIN_OUTCOMES_H

/* Have the plugin NAME list their decisions.  This changes no code.  */
void observe_outcomes (const char *name);

#endif
