/* Turn statement markers on until the profile has been matched.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/flags.h"
#include "plugin/markers.h"
#include "plugin/probes.h"

static bool user_wants_markers, user_wants_entries, user_set_markers;

/* Being set keeps the flag from being worked out again for an attribute.  */
static void
turn_markers_on (gcc_options &options, gcc_options &set)
{
  options.x_debug_nonbind_markers_p = set.x_debug_nonbind_markers_p = 1;
}

static void
turn_markers_off (gcc_options &options, gcc_options &set)
{
  options.x_debug_nonbind_markers_p = 0;
  set.x_debug_nonbind_markers_p = user_set_markers;
}

void
borrow_markers ()
{
  /* From GCC 16 on, -fauto-profile itself turns the flag on.  */
  user_set_markers = global_options_set.x_debug_nonbind_markers_p;
  user_wants_markers
      = debug_nonbind_markers_p
        && (user_set_markers || debug_info_level >= DINFO_LEVEL_NORMAL);
  user_wants_entries = debug_inline_points;
  if (!optimize)
    return;
  debug_inline_points = 1;
  if (!user_wants_markers)
    change_all_options (turn_markers_on);
}

static bool
is_borrowed (const gimple *stmt)
{
  if (!user_wants_markers)
    return gimple_debug_nonbind_marker_p (stmt);
  return is_borrowed_probe (stmt)
         || (!user_wants_entries && gimple_debug_inline_entry_p (stmt));
}

static void
remove_markers (function *fun)
{
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    for (gimple_stmt_iterator gsi = gsi_start_bb (bb); !gsi_end_p (gsi);)
      if (is_borrowed (gsi_stmt (gsi)))
        gsi_remove (&gsi, true);
      else
        gsi_next (&gsi);
  fun->debug_nonbind_markers &= user_wants_markers;
}

void
return_markers ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    {
      push_cfun (DECL_STRUCT_FUNCTION (node->decl));
      remove_markers (cfun);
      pop_cfun ();
    }
  if (!user_wants_markers)
    change_all_options (turn_markers_off);
  debug_inline_points = user_wants_entries;
}
