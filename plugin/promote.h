/* Turn the hot targets of indirect calls into direct calls.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_PROMOTE_H
#define AFDO_PLUGIN_PROMOTE_H

#include "plugin/describe.h"

/* Where calls may be promoted.  The link gets the targets in other units.  */
struct promotion_places
{
  bool here = true;
  bool at_link = false;
};

/* Promote those of the TARGETS of the indirect calls in CODE that deserve it.
   CODE describes the current function.  Return whether it changed; if so, its
   SSA form needs an update.  */
bool promote_calls (unit_profile &profile, const description &code,
                    const call_counts &targets, promotion_places places = {});

#endif
