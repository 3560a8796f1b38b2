/* Let each handler of a hot interpreter have its own computed goto.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/arguments.h"
#include "plugin/dispatch.h"
#include "plugin/flags.h"

/* Make room to copy an interpreter's dispatch.  */
static void
duplicate_gotos (gcc_options &options, gcc_options &set)
{
  if (!set.x_param_max_goto_duplication_insns)
    options.x_param_max_goto_duplication_insns
        = std::max (options.x_param_max_goto_duplication_insns,
                    params.dispatch_goto_insns);
}

/* Cross-jumping would merge the copies again.  */
static void
forgo_crossjumping (gcc_options &options, gcc_options &set)
{
  if (!set.x_flag_crossjumping)
    options.x_flag_crossjumping = 0;
}

static gcov_type
largest_count (const cgraph_node *node)
{
  function *fun = DECL_STRUCT_FUNCTION (node->decl);
  if (!gimple_has_body_p (node->decl)
      || profile_status_for_fn (fun) != PROFILE_READ)
    return 0;
  profile_count count = fun->cfg->count_max.ipa ();
  return count.initialized_p () ? count.to_gcov_type () : 0;
}

void
duplicate_dispatch ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    {
      if (largest_count (node)
              <= profile_info->sum_max / params.dispatch_count_divisor
          || opt_for_fn (node->decl, optimize) < 2
          || opt_for_fn (node->decl, optimize_size))
        continue;
      change_options (node->decl, duplicate_gotos);
      if (DECL_STRUCT_FUNCTION (node->decl)->has_forced_label_in_static)
        change_options (node->decl, forgo_crossjumping);
    }
}
