/* Have the link promote calls whose targets are in other units.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_PROMOTE_LINK_H
#define AFDO_PLUGIN_PROMOTE_LINK_H

#include "plugin/unit-profile.h"

/* Return the number by which the link finds the function ID, of TYPE.  The
   link compares no types, so a call whose type does not fit asks for
   another.  */
unsigned link_number (const identity &id, const_tree type);

struct link_target
{
  unsigned number;
  gcov_type count;
};

/* Leave TARGETS, hottest first, for the link.  CALL is in the current function
   and runs ALL times.  */
void defer_promotion (gcall *call, const std::vector<link_target> &targets,
                      gcov_type all);

void register_link_promotion_pass (const char *name);

#endif
