/* Turn the hot targets of indirect calls into direct calls.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_PROMOTE_H
#define AFDO_PLUGIN_PROMOTE_H

#include "plugin/describe.h"

/* Promote those of the TARGETS of the indirect calls in CODE that deserve it.
   CODE describes the current function.  Return whether it changed; if so, its
   SSA form needs an update.  */
bool promote_calls (unit_profile &profile, const description &code,
                    const call_counts &targets);

/* Return the number by which the link finds the function ID, of TYPE.  The
   link compares no types, so a call whose type does not fit asks for
   another.  */
unsigned link_number (const identity &id, const_tree type);

/* Leave the TARGETS that other units define for the link to promote.  */
void defer_promotions (unit_profile &profile, const description &code,
                       const call_counts &targets);

#endif
