/* Offer the unit's new functions to the profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/describe.h"
#include "plugin/renames.h"

void
find_renames (unit_profile &profile)
{
  std::vector<std::unique_ptr<description>> codes;
  std::vector<body> bodies;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (gimple_has_body_p (node->decl) && opt_for_fn (node->decl, optimize)
        && unit_is_newcomer (profile.data, profile.declare (node->decl)))
      {
        push_cfun (DECL_STRUCT_FUNCTION (node->decl));
        codes.emplace_back (new description (profile, cfun));
        bodies.push_back (codes.back ()->body);
        pop_cfun ();
      }
  unit_find_renames (profile.data, bodies.data (), bodies.size ());
}
