/* Switch between the flags of a plain build and those of -fprofile-use.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "langhooks.h"

#include "plugin/arguments.h"
#include "plugin/flags.h"

/* Whether the user has not turned FLAG off, for the OPTIONS and SET at hand.
   GCC does not count the flags that follow from it as set by the user.  */
#define ALLOWS(flag) (options.flag || !set.flag)

/* What -fprofile-use turns on, and when we do.  It also turns speculative
   devirtualization off, but timer samples have no call targets to take its
   place.  Loop patterns stay as they are: -fno-builtin turns them off, lest
   memset call itself.  */
#define FEEDBACK_FLAGS(FLAG)                                                  \
  FLAG (x_flag_cunroll_grow_size,                                             \
        ALLOWS (x_flag_peel_loops) && ALLOWS (x_flag_unroll_loops))           \
  FLAG (x_flag_gcse_after_reload, true)                                       \
  FLAG (x_flag_inline_functions, ALLOWS (x_flag_inline_small_functions))      \
  FLAG (x_flag_ipa_bit_cp, !flag_live_patching)                               \
  FLAG (x_flag_ipa_cp, !flag_live_patching)                                   \
  FLAG (x_flag_ipa_cp_clone, !flag_live_patching)                             \
  FLAG (x_flag_loop_interchange, true)                                        \
  FLAG (x_flag_peel_loops, true)                                              \
  FLAG (x_flag_predictive_commoning, true)                                    \
  FLAG (x_flag_profile_partial_training, !arguments.compact)                  \
  FLAG (x_flag_profile_reorder_functions, ALLOWS (x_flag_reorder_functions))  \
  FLAG (x_flag_split_loops, true)                                             \
  FLAG (x_flag_tracer, true)                                                  \
  FLAG (x_flag_tree_loop_distribute_patterns, false)                          \
  FLAG (x_flag_tree_loop_distribution, true)                                  \
  FLAG (x_flag_tree_loop_vectorize, ALLOWS (x_flag_tree_vectorize))           \
  FLAG (x_flag_tree_slp_vectorize, ALLOWS (x_flag_tree_vectorize))            \
  FLAG (x_flag_unroll_jam, true)                                              \
  FLAG (x_flag_unroll_loops, ALLOWS (x_flag_unroll_all_loops))                \
  FLAG (x_flag_unswitch_loops, true)                                          \
  FLAG (x_flag_value_profile_transformations, true)                           \
  FLAG (x_flag_version_loops_for_strides, true)                               \
  COMPAT_FEEDBACK_FLAGS (FLAG)

/* The options of the link, or of the unit before use_feedback_flags.  */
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
#define RESET(flag, ...)                                                      \
  if (!global_options_set.flag)                                               \
    global_options.flag = plain.flag;
  FEEDBACK_FLAGS (RESET)
  RESET (x_flag_branch_probabilities, true)
  RESET (x_flag_vect_cost_model, true)
#undef RESET
  flag_auto_profile = 0;
}

bool
is_on_without_profile (int gcc_options::*flag)
{
  /* The link may not have been told, but the function remembers.  */
  return global_options_set.*flag || plain_options.*flag;
}

vect_cost_model
cost_model_without_profile ()
{
  return global_options_set.x_flag_vect_cost_model
             ? flag_vect_cost_model
             : plain_options.x_flag_vect_cost_model;
}

void
note_plain_flags ()
{
  plain_options = global_options;
}

/* Return the optimization node BASE after CHANGE.  */
static tree
changed_node (tree base, const option_change &change)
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
change_all_options (const option_change &change)
{
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (tree &own = DECL_FUNCTION_SPECIFIC_OPTIMIZATION (node->decl))
      own = changed_node (own, change);
  optimization_current_node = optimization_default_node
      = changed_node (optimization_default_node, change);
  load_default_options ();
}

/* Whether OPTIONS ask for less than -fprofile-use would do: code to debug, or
   one function held below both -O2 and the rest of its unit.  */
static bool
holds_back (const gcc_options &options)
{
  return !options.x_optimize || options.x_optimize_debug
         || options.x_optimize < std::min (plain_options.x_optimize, 2);
}

static void
add_feedback_flags (gcc_options &options, gcc_options &set)
{
  /* This only says that there are counts.  The inliner asserts it of the
     unit's options, even if those are -O0.  */
  options.x_flag_branch_probabilities = 1;
  if (holds_back (options))
    return;
#define ENABLE(flag, condition)                                               \
  if (!set.flag && (condition))                                               \
    options.flag = 1;
  FEEDBACK_FLAGS (ENABLE)
#undef ENABLE
  if (!set.x_flag_vect_cost_model)
    options.x_flag_vect_cost_model = VECT_COST_MODEL_DYNAMIC;
}

void
use_feedback_flags ()
{
  load_default_options ();
  note_plain_flags ();
  change_all_options (add_feedback_flags);
}

/* Clear all that the plugin may set for one function and not for another.  */
static void
clear_tuning (gcc_options &options, gcc_options &)
{
#define CLEAR(flag, ...) options.flag = 0;
  FEEDBACK_FLAGS (CLEAR)
#undef CLEAR
  options.x_flag_branch_probabilities = options.x_flag_crossjumping = 0;
  options.x_flag_vect_cost_model = VECT_COST_MODEL_DYNAMIC;
  options.x_param_inline_heuristics_hint_percent = 0;
  options.x_param_inline_unit_growth = 0;
  options.x_param_large_function_growth = 0;
  options.x_param_max_inline_insns_auto = 0;
  options.x_param_max_inline_insns_single = 0;
  options.x_param_max_goto_duplication_insns = 0;
}

bool
have_same_user_options (tree decl, tree other)
{
  return opts_for_fn (decl) == opts_for_fn (other)
         || changed_options (decl, clear_tuning)
                == changed_options (other, clear_tuning);
}

bool
user_limits_inlining ()
{
  /* This sets the parameters below, but does not mark them as set.  */
  for (unsigned i = 0; i < save_decoded_options_count; i++)
    if (save_decoded_options[i].opt_index == OPT_finline_limit_)
      return true;
  return global_options_set.x_param_max_inline_insns_auto
         || global_options_set.x_param_max_inline_insns_single;
}

tree
changed_options (tree decl, const option_change &change)
{
  tree own = DECL_FUNCTION_SPECIFIC_OPTIMIZATION (decl);
  /* GCC inlines a function with this attribute only into one with the very
     same options, as under one pragma.  */
  if (own && lookup_attribute ("optimize", DECL_ATTRIBUTES (decl)))
    return own;
  return changed_node (own ? own : optimization_default_node, change);
}

void
change_options (tree decl, const option_change &change)
{
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION (decl) = changed_options (decl, change);
}

void
restore_plain_flags (tree decl)
{
  tree &own = DECL_FUNCTION_SPECIFIC_OPTIMIZATION (decl);
  if (!own || own == optimization_default_node)
    own = build_optimization_node (&plain_options, &global_options_set);
}
