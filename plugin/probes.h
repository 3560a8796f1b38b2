/* Probes: a marker in each block, which costs no code.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_PROBES_H
#define AFDO_PLUGIN_PROBES_H

extern "C"
{
#include "common/profile/probe.h"
}

/* Add the pass that stamps blocks.  It runs if the user asked for probes, or
   after borrow_probes.  */
void register_probe_pass (const char *plugin_name);

/* Stamp this unit too, so that it can be matched with a profile by probes.  */
void borrow_probes ();

/* Whether STMT is a probe that only borrow_probes asked for.  */
bool is_borrowed_probe (const gimple *stmt);

/* If STMT is a probe, set *FUNCTION and return its number; else return 0.  */
uint32_t probe_number (const gimple *stmt, probed_function *function);

#endif
