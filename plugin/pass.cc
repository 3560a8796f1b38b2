/* Apply the profile, in the place of the pass that reads .gcda files.  Later
   passes then treat its counts like those of -fprofile-use.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/annotate.h"
#include "plugin/arguments.h"
#include "plugin/describe.h"
#include "plugin/dispatch.h"
#include "plugin/dumps.h"
#include "plugin/flags.h"
#include "plugin/markers.h"
#include "plugin/needed-inlining.h"
#include "plugin/pass.h"
#include "plugin/probes.h"
#include "plugin/replay.h"
#include "plugin/stamp.h"
#include "plugin/warnings.h"

static const char *plugin_name, *profile_path;
static std::unique_ptr<unit_profile> profile;
static bool unit_is_known;

static void
before_parsing (void *, void *)
{
  profile = unit_profile::open (profile_path);
  borrow_markers ();
  if (profile && profile->summary.n_probes > 0)
    borrow_probes ();
}

static void
before_early_passes (void *, void *)
{
  unit_is_known = profile && !unit_is_excluded () && profile->knows_unit ();
  if (!unit_is_known)
    return;
  use_feedback_flags ();
  tolerate_late_warnings (plugin_name);
  profile->declare_all ();
  stamp_unit (*profile);
}

/* Offer the profile the functions that it lacks under their names.  */
static void
find_renames (unit_profile &profile)
{
  std::vector<std::unique_ptr<description>> codes;
  std::vector<body> bodies;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (gimple_has_body_p (node->decl) && opt_for_fn (node->decl, optimize)
        && is_new_function (&profile.catalog, profile.declare (node->decl)))
      {
        push_cfun (DECL_STRUCT_FUNCTION (node->decl));
        codes.emplace_back (new description (profile, cfun));
        bodies.push_back (codes.back ()->body);
        pop_cfun ();
      }
  match_renames (&profile.catalog, bodies.data (), bodies.size ());
}

static void
apply_profile ()
{
  begin_dump ();
  if (unit_is_known)
    {
      annotate_program (*profile);
      find_renames (*profile);
      if (!arguments.no_replay)
        replay_inlining (*profile);
      annotate_functions (*profile);
      if (!arguments.compact)
        duplicate_dispatch ();
      keep_needed_inlining ();
    }
  else
    report_counts (*profile, {});
  end_dump ();
  profile->check ();
}

namespace
{

const pass_data pass_data_profile = {
  SIMPLE_IPA_PASS,
  "profile",
  OPTGROUP_IPA,
  TV_IPA_AUTOFDO,
  0, /* properties_required */
  0, /* properties_provided */
  0, /* properties_destroyed */
  0, /* todo_flags_start */
  0, /* todo_flags_finish */
};

class pass_profile : public simple_ipa_opt_pass
{
public:
  pass_profile () : simple_ipa_opt_pass (pass_data_profile, g) {}

  unsigned
  execute (function *) override
  {
    if (seen_error ())
      return 0;
    apply_profile ();
    profile.reset ();
    return_markers ();
    return 0;
  }
};

} // namespace

void
register_profile_pass (const char *name, const char *path)
{
  plugin_name = name;
  profile_path = path;
  register_pass_info pass
      = { new pass_profile, "profile", 1, PASS_POS_REPLACE };
  register_callback (name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &pass);
  register_callback (name, PLUGIN_START_UNIT, before_parsing, nullptr);
  register_callback (name, PLUGIN_ALL_IPA_PASSES_START, before_early_passes,
                     nullptr);
}
