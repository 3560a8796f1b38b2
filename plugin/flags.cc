/* Switch between the flags of a plain build and those of -fprofile-use.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "langhooks.h"

#include "plugin/flags.h"

/* What -fprofile-use sets.  It also turns speculative devirtualization off,
   but timer samples have no call targets to take its place.  Loop patterns
   stay as they are: -fno-builtin turns them off, lest memset call itself.  */
#define FEEDBACK_FLAGS(FLAG)                                                  \
  FLAG (x_flag_branch_probabilities, 1)                                       \
  FLAG (x_flag_cunroll_grow_size, 1)                                          \
  FLAG (x_flag_gcse_after_reload, 1)                                          \
  FLAG (x_flag_inline_functions, 1)                                           \
  FLAG (x_flag_ipa_bit_cp, !flag_live_patching)                               \
  FLAG (x_flag_ipa_cp, !flag_live_patching)                                   \
  FLAG (x_flag_ipa_cp_clone, !flag_live_patching)                             \
  FLAG (x_flag_loop_interchange, 1)                                           \
  FLAG (x_flag_peel_loops, 1)                                                 \
  FLAG (x_flag_predictive_commoning, 1)                                       \
  FLAG (x_flag_profile_reorder_functions, 1)                                  \
  FLAG (x_flag_split_loops, 1)                                                \
  FLAG (x_flag_tracer, 1)                                                     \
  FLAG (x_flag_tree_loop_distribute_patterns,                                 \
        flag_tree_loop_distribute_patterns)                                   \
  FLAG (x_flag_tree_loop_distribution, 1)                                     \
  FLAG (x_flag_tree_loop_vectorize, 1)                                        \
  FLAG (x_flag_tree_slp_vectorize, 1)                                         \
  FLAG (x_flag_unroll_jam, 1)                                                 \
  FLAG (x_flag_unroll_loops, 1)                                               \
  FLAG (x_flag_unswitch_loops, 1)                                             \
  FLAG (x_flag_value_profile_transformations, 1)                              \
  FLAG (x_flag_vect_cost_model, VECT_COST_MODEL_DYNAMIC)                      \
  FLAG (x_flag_version_loops_for_strides, 1)                                  \
  COMPAT_FEEDBACK_FLAGS (FLAG)

/* The least that the busiest functions get: the inlining limits of -O3, which
   GCC applies only to hot calls, and room to copy an interpreter's
   dispatch.  */
#define BUSY_PARAMS(PARAM)                                                    \
  PARAM (x_param_inline_heuristics_hint_percent, 600)                         \
  PARAM (x_param_max_goto_duplication_insns, 20)                              \
  PARAM (x_param_max_inline_insns_auto, 30)                                   \
  PARAM (x_param_max_inline_insns_single, 200)

/* The unit's options before use_feedback_flags.  */
static gcc_options plain_options;

/* Set PLAIN from the command line's options for the optimizers alone.  */
static void
decode_plain_options (gcc_options *plain)
{
  /* The handlers of front ends and targets work on global variables.  */
  unsigned kinds = CL_COMMON | CL_TARGET | lang_hooks.option_lang_mask ();
  std::vector<cl_decoded_option> options = { save_decoded_options[0] };
  for (const cl_decoded_option &option : *save_opt_decoded_options)
    if ((cl_options[option.opt_index].flags & kinds) == CL_COMMON)
      options.push_back (option);
  gcc_options set;
  init_options_struct (plain, &set);
  decode_options (plain, &set, options.data (), options.size (),
                  UNKNOWN_LOCATION, global_dc, nullptr);
}

void
use_plain_flags ()
{
  /* GCC keeps no record of the earlier values, so work them out again.  */
  gcc_options plain;
  decode_plain_options (&plain);
#define RESET(flag, value)                                                    \
  if (!global_options_set.flag)                                               \
    global_options.flag = plain.flag;
  FEEDBACK_FLAGS (RESET)
#undef RESET
  flag_auto_profile = 0;
}

/* Return the optimization node BASE after CHANGE.  */
static tree
changed_node (tree base, option_change change)
{
  gcc_options options = global_options, set = global_options_set;
  cl_optimization_restore (&options, &set, TREE_OPTIMIZATION (base));
  change (options, set);
  return build_optimization_node (&options, &set);
}

static void
load_default_options ()
{
  cl_optimization_restore (&global_options, &global_options_set,
                           TREE_OPTIMIZATION (optimization_default_node));
}

void
change_all_options (option_change change)
{
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (tree &own = DECL_FUNCTION_SPECIFIC_OPTIMIZATION (node->decl))
      own = changed_node (own, change);
  optimization_current_node = optimization_default_node
      = changed_node (optimization_default_node, change);
  load_default_options ();
}

static void
add_feedback_flags (gcc_options &options, gcc_options &set)
{
  if (!options.x_optimize)
    return;
#define ENABLE(flag, value)                                                   \
  if (!set.flag)                                                              \
    options.flag = value;
  FEEDBACK_FLAGS (ENABLE)
#undef ENABLE
}

void
use_feedback_flags ()
{
  load_default_options ();
  plain_options = global_options;
  change_all_options (add_feedback_flags);
}

void
use_busy_flags (tree decl)
{
  gcc_options options = global_options, set = global_options_set;
  cl_optimization_restore (&options, &set, opts_for_fn (decl));
  if (options.x_optimize < 2 || options.x_optimize_size)
    return;
#define RAISE(param, value)                                                   \
  if (!set.param)                                                             \
    options.param = std::max<int> (options.param, value);
  BUSY_PARAMS (RAISE)
#undef RAISE
  /* Cross-jumping would merge an interpreter's dispatches again.  */
  if (DECL_STRUCT_FUNCTION (decl)->has_forced_label_in_static
      && !set.x_flag_crossjumping)
    options.x_flag_crossjumping = 0;
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION (decl)
      = build_optimization_node (&options, &set);
}

void
restore_plain_flags (tree decl)
{
  tree &own = DECL_FUNCTION_SPECIFIC_OPTIMIZATION (decl);
  if (!own || own == optimization_default_node)
    own = build_optimization_node (&plain_options, &global_options_set);
}
