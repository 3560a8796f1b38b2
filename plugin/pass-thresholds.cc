/* What each pass of GCC takes to be hot, and to be never executed.
   SPDX-License-Identifier: GPL-3.0-or-later

   GCC optimizes for size whatever is not hot: it divides where it could
   multiply, and neither inlines nor vectorizes.  But other work than the
   training's may spend all its time there.  So the passes of a build without a
   profile are told that any count is hot.  Only those that the profile has
   turned on keep to hot code.  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"
#include "plugin/arguments.h"
#include "plugin/flags.h"
#include "plugin/pass-thresholds.h"
#include "plugin/program-summary.h"
#include "plugin/thresholds.h"

/* The passes that make code larger, and the flags that turn them on.  */
static const struct
{
  const char *name;
  int gcc_options::*flag;
} growing_passes[] = {
  { "cunroll", &gcc_options::x_flag_cunroll_grow_size },
  { "ldist", &gcc_options::x_flag_tree_loop_distribution },
  { "loop2_unroll", &gcc_options::x_flag_unroll_loops },
  { "lsplit", &gcc_options::x_flag_split_loops },
  { "lversion", &gcc_options::x_flag_version_loops_for_strides },
  { "pcom", &gcc_options::x_flag_predictive_commoning },
  { "tracer", &gcc_options::x_flag_tracer },
  { "unrolljam", &gcc_options::x_flag_unroll_jam },
  { "unswitch", &gcc_options::x_flag_unswitch_loops },
};

/* Whether PASS sorts code into hot and cold, rather than optimizes it.  */
static bool
classifies_code (const opt_pass *pass)
{
  if (pass->type == IPA_PASS || pass->type == SIMPLE_IPA_PASS)
    return strcmp (pass->name, "inline") != 0;
  return strstr (pass->name, "afdo") || strstr (pass->name, "frequencies")
         || strstr (pass->name, "fnsplit");
}

static gcov_type
threshold_for (const opt_pass *pass)
{
  for (const auto &growing : growing_passes)
    if (strcmp (pass->name, growing.name) == 0
        && !is_on_without_profile (growing.flag))
      return (gcov_type)std::min ((double)busy_count () * params.growth_heat,
                                  (double)profile_count::max_count);
  return arguments.compact ? hot_count () : LEAST_HOT_COUNT;
}

static void
before_pass (void *data, void *)
{
  const opt_pass *pass = static_cast<opt_pass *> (data);
  restore_thresholds ();
  if (!profile_info || classifies_code (pass))
    return;
  override_hot_count (threshold_for (pass));
  if (strcmp (pass->name, "bbpart") == 0)
    reveal_unsampled_blocks ();
}

void
register_thresholds (const char *plugin_name)
{
  add_ipa_pass (plugin_name, PASS_POS_INSERT_BEFORE, "pure-const",
                { "*afdo_frequencies", OPTGROUP_NONE, update_frequencies });
  register_callback (plugin_name, PLUGIN_PASS_EXECUTION, before_pass, nullptr);
}
