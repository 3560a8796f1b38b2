/* See what GCC's own passes make of hot code.  They give their reasons only to
   dump files, so those for loops and for splitting are worked out again.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "memmodel.h"
#include "emit-rtl.h"

#include "plugin/decisions.h"
#include "plugin/outcomes.h"
#include "plugin/thresholds.h"

static std::string
name_of (tree decl)
{
  return canonical_name (DECL_ASSEMBLER_NAME_SET_P (decl)
                             ? IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (decl))
                             : fndecl_name (decl));
}

/* List the calls that were inlined to give SCOPE, which runs COUNT times.  */
static void
list_inlined (tree scope, profile_count count, hash_set<tree> &seen)
{
  for (; scope && TREE_CODE (scope) == BLOCK && !seen.add (scope);
       scope = BLOCK_SUPERCONTEXT (scope))
    {
      tree callee = inlined_function_outer_scope_p (scope)
                        ? block_ultimate_origin (scope)
                        : NULL_TREE;
      if (callee && TREE_CODE (callee) == FUNCTION_DECL
          && !DECL_DISREGARD_INLINE_LIMITS (callee)
          && callee != DECL_ORIGIN (current_function_decl))
        list_decision ("inlining", BLOCK_SOURCE_LOCATION (scope), count,
                       "inlined " + name_of (callee));
    }
}

static void
list_direct_call (const cgraph_edge *call)
{
  tree callee = call->callee->decl;
  if (!call->inline_failed || fndecl_built_in_p (callee))
    return;
  list_decision (
      "inlining", gimple_location (call->call_stmt), call->count,
      "not inlined " + name_of (callee) + ": "
          + (lookup_attribute ("noinline", DECL_ATTRIBUTES (callee))
                 ? "it is declared noinline"
                 : cgraph_inline_failed_string (call->inline_failed)));
}

/* Return the function whose address VALUE is, or null.  */
static tree
function_at (tree value)
{
  if (TREE_CODE (value) == SSA_NAME
      && (gimple_assign_single_p (SSA_NAME_DEF_STMT (value))
          || gimple_assign_cast_p (SSA_NAME_DEF_STMT (value))))
    value = gimple_assign_rhs1 (SSA_NAME_DEF_STMT (value));
  return TREE_CODE (value) == ADDR_EXPR
                 && TREE_CODE (TREE_OPERAND (value, 0)) == FUNCTION_DECL
             ? TREE_OPERAND (value, 0)
             : NULL_TREE;
}

/* A promoted CALL comes after a test for each target.  */
static void
list_indirect_call (const gcall *call)
{
  location_t where = gimple_location (call);
  basic_block block = gimple_bb (call);
  for (; single_pred_p (block); block = single_pred (block))
    {
      basic_block before = single_pred (block);
      gcond *test
          = safe_dyn_cast<gcond *> (gsi_stmt (gsi_last_nondebug_bb (before)));
      tree target = test ? function_at (gimple_cond_lhs (test)) : NULL_TREE;
      if (test && !target)
        target = function_at (gimple_cond_rhs (test));
      if (!target)
        break;
      if (is_hot (before->count))
        list_decision ("promotion", where, before->count - block->count,
                       "promoted to " + name_of (target));
    }
  if (block == gimple_bb (call) && is_hot (block->count))
    list_decision ("promotion", where, block->count, "not promoted");
}

static void
observe_calls (void *, void *)
{
  cgraph_node *node = cgraph_node::get (current_function_decl);
  hash_set<tree> seen;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    for (gimple_stmt_iterator next = gsi_start_nondebug_bb (block);
         !gsi_end_p (next); gsi_next_nondebug (&next))
      {
        gcall *call = dyn_cast<gcall *> (gsi_stmt (next));
        if (call && !gimple_call_internal_p (call)
            && !gimple_call_fndecl (call))
          list_indirect_call (call);
        if (is_hot (block->count))
          list_inlined (gimple_block (gsi_stmt (next)), block->count, seen);
      }
  for (cgraph_edge *call = node->callees; call; call = call->next_callee)
    if (call->call_stmt && is_hot (call->count))
      list_direct_call (call);
}

static location_t
last_location (basic_block block)
{
  rtx_insn *insn;
  if (current_ir_type () != IR_GIMPLE)
    {
      FOR_BB_INSNS_REVERSE (block, insn)
      if (NONDEBUG_INSN_P (insn) && INSN_HAS_LOCATION (insn))
        return INSN_LOCATION (insn);
      return UNKNOWN_LOCATION;
    }
  for (gimple_stmt_iterator next = gsi_last_nondebug_bb (block);
       !gsi_end_p (next); gsi_prev_nondebug (&next))
    if (gimple_has_location (gsi_stmt (next)))
      return gimple_location (gsi_stmt (next));
  return UNKNOWN_LOCATION;
}

struct hot_loop
{
  int number;
  location_t where; /* That of the test that repeats it, if possible.  */
  profile_count count;
};

/* As they were before the pass that is running.  */
static std::vector<hot_loop> hot_loops;

static void
find_hot_loops ()
{
  hot_loops.clear ();
  for (class loop *loop : loops_list (cfun, 0))
    if (loop->header && is_hot (loop->header->count))
      {
        location_t where = loop->latch && single_pred_p (loop->latch)
                               ? last_location (single_pred (loop->latch))
                               : UNKNOWN_LOCATION;
        hot_loops.push_back ({ loop->num,
                               where ? where : last_location (loop->header),
                               loop->header->count });
      }
}

static void
list_vanished_loops ()
{
  for (const hot_loop &hot : hot_loops)
    {
      class loop *loop = get_loop (cfun, hot.number);
      if (!loop || !loop->header)
        list_decision ("unrolling", hot.where, hot.count,
                       "unrolled completely");
    }
}

/* Follow decide_unrolling, which has refused the innermost LOOP.  */
static const char *
why_not_unrolled (class loop *loop)
{
  if (loop->unroll == 1)
    return "it is marked not to be";
  if (!flag_unroll_loops && !loop->unroll)
    return "unrolling is off for this function";
  if (optimize_loop_for_size_p (loop))
    return "it is optimized for size";
  if (!can_duplicate_loop_p (loop))
    return "it cannot be copied";
  /* The pass looks for a counter only in a loop that is small enough.  */
  const niter_desc *counter = simple_loop_desc (loop);
  if (param_max_unrolled_insns / num_loop_insns (loop) <= 1
      || param_max_average_unrolled_insns / average_num_loop_insns (loop) <= 1)
    return "it is too large";
  if (counter && (!counter->simple_p || counter->assumptions))
    return "its number of trips is not known when it starts";
  return "it makes too few trips";
}

static void
list_unrolling ()
{
  for (const hot_loop &hot : hot_loops)
    {
      class loop *loop = get_loop (cfun, hot.number);
      if (!loop || !loop->header || loop->inner)
        continue;
      list_decision (
          "unrolling", hot.where, hot.count,
          loop->lpt_decision.decision == LPT_NONE
              ? std::string ("not unrolled: ") + why_not_unrolled (loop)
              : "unrolled to " + std::to_string (loop->lpt_decision.times + 1)
                    + " copies");
    }
}

/* Follow the gate of the pass "bbpart".  */
static const char *
why_not_split ()
{
  tree decl = current_function_decl;
  if (!flag_reorder_blocks_and_partition)
    return "-freorder-blocks-and-partition is off";
  if (!optimize_function_for_speed_p (cfun))
    return "it is optimized for size";
  if (DECL_COMDAT_GROUP (decl))
    return "other units may define it too";
  if (lookup_attribute ("section", DECL_ATTRIBUTES (decl)))
    return "it has a section of its own";
  if (in_lto_p && MAIN_NAME_P (DECL_NAME (decl)))
    return "LTO leaves main whole";
  return "none of its code is known never to run";
}

static void
list_splitting ()
{
  profile_count busiest = profile_count::zero ();
  unsigned n_cold = 0, n_all = 0;
  basic_block block;
  rtx_insn *insn;
  FOR_EACH_BB_FN (block, cfun)
    {
      if (block->count.ipa () > busiest)
        busiest = block->count.ipa ();
      FOR_BB_INSNS (block, insn)
        if (NONDEBUG_INSN_P (insn))
          {
            n_all++;
            n_cold += BB_PARTITION (block) == BB_COLD_PARTITION;
          }
    }
  if (is_hot (busiest) && n_basic_blocks_for_fn (cfun) > NUM_FIXED_BLOCKS + 1)
    list_decision ("splitting", UNKNOWN_LOCATION, busiest,
                   crtl->has_bb_partition && n_cold
                       ? "split: " + std::to_string (n_cold) + " of its "
                             + std::to_string (n_all)
                             + " instructions are set aside as cold"
                       : std::string ("not split: ") + why_not_split ());
}

/* GCC says when a pass begins, which is also when the one before has ended. */
static void
observe_pass (void *data, void *)
{
  static bool follows_unrolling;
  const char *name = static_cast<const opt_pass *> (data)->name;
  if (!name || !cfun)
    return;
  if (follows_unrolling && current_loops)
    list_vanished_loops ();
  follows_unrolling = startswith (name, "cunroll") && current_loops;
  if (follows_unrolling || strcmp (name, "loop2_unroll") == 0)
    find_hot_loops ();
  else if (strcmp (name, "loop2_init") == 0)
    hot_loops.clear ();
  else if (strcmp (name, "loop2_done") == 0)
    {
      /* The pass does not even run where unrolling is off.  */
      if (hot_loops.empty ())
        find_hot_loops ();
      list_unrolling ();
    }
  else if (strcmp (name, "*free_cfg") == 0)
    list_splitting ();
}

void
observe_outcomes (const char *name)
{
  register_callback (name, PLUGIN_ALL_PASSES_START, observe_calls, nullptr);
  register_callback (name, PLUGIN_PASS_EXECUTION, observe_pass, nullptr);
}
