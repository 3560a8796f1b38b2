/* Mend the counts of the blocks that dead code elimination adds.
   SPDX-License-Identifier: GPL-3.0-or-later

   The cddce pass leads edges that bring a PHI the same values through one new
   block, but gives it the count of only the first edge.  If that is zero,
   expansion takes all that follows for never executed, however hot it is.  */

#include "plugin/gcc-compat.h"

#include "plugin/forwarders.h"

static void
mend_forwarder (basic_block bb)
{
  profile_count inflow = profile_count::zero ();
  for (edge e : bb->preds)
    inflow += e->count ();
  if (inflow > bb->count)
    bb->count = inflow;
}

namespace
{

const pass_data pass_data_forwarders = {
  GIMPLE_PASS, "afdo_forwarders", OPTGROUP_NONE,
  TV_NONE,     PROP_cfg, /* properties_required */
  0,                     /* properties_provided */
  0,                     /* properties_destroyed */
  0,                     /* todo_flags_start */
  0,                     /* todo_flags_finish */
};

class pass_forwarders : public gimple_opt_pass
{
public:
  pass_forwarders () : gimple_opt_pass (pass_data_forwarders, g) {}

  opt_pass *
  clone () override
  {
    return new pass_forwarders;
  }

  bool
  gate (function *fun) override
  {
    return profile_status_for_fn (fun) == PROFILE_READ;
  }

  unsigned
  execute (function *fun) override
  {
    basic_block bb;
    FOR_EACH_BB_FN (bb, fun)
      if (single_succ_p (bb)
          && gsi_end_p (gsi_start_nondebug_after_labels_bb (bb)))
        mend_forwarder (bb);
    return 0;
  }
};

} // namespace

void
register_forwarder_passes (const char *name)
{
  const int every_instance = 0;
  if (!COMPAT_MISCOUNTS_FORWARDERS)
    return;
  register_pass_info pass = { new pass_forwarders, "cddce", every_instance,
                              PASS_POS_INSERT_AFTER };
  register_callback (name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &pass);
}
