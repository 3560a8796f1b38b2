/* Whether a call can be inlined.  GCC does not export its own checks.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/flags.h"
#include "plugin/inlinable.h"
#include "plugin/sections.h"

static bool
has_attribute (const char *name, const cgraph_node *node)
{
  return lookup_attribute (name, DECL_ATTRIBUTES (node->decl)) != NULL_TREE;
}

/* Whether code of CALLEE would keep its meaning in CALLER.  */
static bool
options_agree (cgraph_node *caller, cgraph_node *callee)
{
  tree ours = DECL_FUNCTION_PERSONALITY (caller->decl);
  tree theirs = DECL_FUNCTION_PERSONALITY (callee->decl);
  return have_same_user_options (caller->decl, callee->decl)
         && (!ours || !theirs || ours == theirs) && !flag_tm
         && !has_attribute ("no_sanitize", caller)
         && !has_attribute ("no_sanitize", callee)
         && !has_attribute ("no_sanitize_coverage", caller)
         && !has_attribute ("no_sanitize_coverage", callee)
         && !has_attribute ("strub", callee)
         && !lookup_attribute ("strub",
                               TYPE_ATTRIBUTES (TREE_TYPE (callee->decl)))
         && targetm.target_option.can_inline_p (caller->decl, callee->decl);
}

/* Whether CALLEE's variables would make CALLER's frame larger than GCC's own
   inliner allows.  */
static bool
frame_would_swell (cgraph_node *caller, cgraph_edge *call, cgraph_node *callee)
{
  HOST_WIDE_INT ours
      = ipa_size_summaries->get (caller)->estimated_self_stack_size;
  HOST_WIDE_INT with_callee
      = ipa_get_stack_frame_offset (call->caller)
        + ipa_size_summaries->get (call->caller)->estimated_self_stack_size
        + ipa_fn_summaries->get (callee)->estimated_stack_size;
  int percent = opt_for_fn (caller->decl, param_stack_frame_growth);
  return with_callee > opt_for_fn (caller->decl, param_large_stack_frame)
         && with_callee > ours + ours * percent / 100
         && with_callee > ipa_fn_summaries->get (caller)->estimated_stack_size;
}

const char *
inlining_obstacle (cgraph_node *caller, cgraph_edge *call)
{
  availability available;
  cgraph_node *callee
      = call->callee->ultimate_alias_target (&available, caller);
  if (!callee->has_gimple_body_p ())
    return "this unit has no body for it";
  if (available <= AVAIL_INTERPOSABLE)
    return "the link may replace it";
  const ipa_fn_summary *summary = ipa_fn_summaries->get (callee);
  if (opt_for_fn (caller->decl, flag_no_inline) || !summary
      || !summary->inlinable
      || (flag_live_patching == LIVE_PATCHING_INLINE_ONLY_STATIC
          && TREE_PUBLIC (callee->decl))
      || callee->calls_comdat_local || !call->inline_failed
      || cgraph_inline_failed_type (call->inline_failed) == CIF_FINAL_ERROR)
    return "it cannot be inlined";
  if (*named_section (callee->decl)
      && !in_same_named_section (caller->decl, callee->decl))
    return "it has a section of its own";
  if (!options_agree (caller, callee))
    return "its options differ";
  if (frame_would_swell (caller, call, callee))
    return "the caller's stack frame would grow too large";
  return nullptr;
}
