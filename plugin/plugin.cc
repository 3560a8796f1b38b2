/* The plugin's entry point: take -fauto-profile over from GCC.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "langhooks.h"

#include "common/util/version.h"
#include "plugin/alignment.h"
#include "plugin/arguments.h"
#include "plugin/block-moves.h"
#include "plugin/block-order.h"
#include "plugin/cold-loops.h"
#include "plugin/cold-parts.h"
#include "plugin/comdat.h"
#include "plugin/dumps.h"
#include "plugin/fixup.h"
#include "plugin/flags.h"
#include "plugin/function-order.h"
#include "plugin/hot-inlining.h"
#include "plugin/library-calls.h"
#include "plugin/other-compiler.h"
#include "plugin/pass-thresholds.h"
#include "plugin/pass.h"
#include "plugin/probes.h"
#include "plugin/program-summary.h"
#include "plugin/promote-link.h"
#include "plugin/reproducible.h"
#include "plugin/short-loops.h"
#include "plugin/small-copies.h"
#include "plugin/switches.h"
#include "plugin/traces.h"
#include "plugin/unrolling.h"
#include "plugin/warnings.h"

#define EXPORTED __attribute__ ((visibility ("default")))

EXPORTED int plugin_is_GPL_compatible;

static bool
take_over (const char *name)
{
  const char *path = auto_profile_file ? auto_profile_file : "fbdata.afdo";
  use_plain_flags ();
  register_fixup_passes (name);
  register_switch_passes (name);
  register_block_order_pass (name);
  register_function_order_pass (name);
  register_alignment_passes (name);
  split_comdat_functions (name);
  register_comdat_pass (name);
  register_link_summary_pass (name);
  register_link_promotion_pass (name);
  register_summary (name);
  register_thresholds (name);
  register_trace_pass (name);
  register_hot_inlining_pass (name);
  register_cold_loop_passes (name);
  register_short_loop_passes (name);
  register_unrolling_pass (name);
  register_small_copy_pass (name);
  avoid_string_instructions (name);
  register_library_call_pass (name);
  /* The link finds the counts and the flags in the objects.  */
  if (strcmp (lang_hooks.name, "GNU GIMPLE") == 0)
    {
      tolerate_late_warnings (name);
      register_callback (
          name, PLUGIN_START_UNIT,
          [] (void *, void *) { note_plain_flags (); }, nullptr);
      return true;
    }
  if (compat_instrumenting () || flag_profile_use)
    {
      error ("%<-fauto-profile%> with the %qs plugin cannot be combined with "
             "%<-fprofile-generate%>, %<-fprofile-use%> or coverage; leave "
             "out one of them",
             name);
      return false;
    }
  if (!arguments.no_deps)
    depend_on_profile (name, path);
  register_profile_pass (name, path);
  return true;
}

EXPORTED int
plugin_init (plugin_name_args *plugin_info, plugin_gcc_version *version)
{
  if (!is_our_compiler (version))
    return hand_over (plugin_info, version);

  static struct plugin_info info = { AFDO_VERSION, arguments_help () };
  register_callback (plugin_info->base_name, PLUGIN_INFO, nullptr, &info);
  bool ok = parse_arguments (plugin_info);
  hide_options (plugin_info);
  ok = ok && (!flag_auto_profile || take_over (plugin_info->base_name));
  register_probe_pass (plugin_info->base_name);
  return ok ? 0 : 1;
}
