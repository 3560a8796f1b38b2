/* Copy and fill small blocks without a call.
   SPDX-License-Identifier: GPL-3.0-or-later

   The library branches on the size, and mispredicts where that varies.  So
   does GCC's code for an expected size, which is also ten times slower for a
   large one.  But N moves of W bytes serve any size from W to N * W without a
   branch, if they may overlap.  Other sizes still go to the library.

   The sizes travel as a histogram until the end of the optimizers.  The moves
   would get in the way of inlining, and of all that GCC knows of the call.  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"
#include "plugin/arguments.h"
#include "plugin/counts.h"
#include "plugin/probability.h"
#include "plugin/program-summary.h"
#include "plugin/small-copies.h"

/* The instructions of one move, with those that work out its place.  */
static const int MOVE_SIZE = 4;

bool
is_stringop (gimple *stmt)
{
  for (built_in_function code : { BUILT_IN_MEMCPY, BUILT_IN_MEMMOVE,
                                  BUILT_IN_MEMPCPY, BUILT_IN_MEMSET })
    if (gimple_call_builtin_p (stmt, code))
      return gimple_vdef (stmt) != NULL_TREE;
  return false;
}

void
expect_small_size (gimple *stmt, unsigned width, unsigned moves)
{
  histogram_value sizes
      = gimple_alloc_histogram_value (cfun, HIST_TYPE_INTERVAL, stmt);
  sizes->hdata.intvl.int_start = (int)width;
  sizes->hdata.intvl.steps = moves;
  sizes->n_counters = moves + 2;
  sizes->hvalue.counters = XCNEWVEC (gcov_type, sizes->n_counters);
  gimple_add_histogram_value (cfun, stmt, sizes);
}

namespace
{

struct small_copy
{
  gcall *call;
  unsigned width, moves;
};

} // namespace

/* Add to SEQ what leads to the place of TYPE at OFFSET from BASE.  */
static tree
build_place (gimple_seq *seq, tree type, tree base, tree offset)
{
  tree any_alias
      = build_pointer_type_for_mode (char_type_node, ptr_mode, true);
  tree address
      = gimple_build (seq, POINTER_PLUS_EXPR, TREE_TYPE (base), base, offset);
  return fold_build2 (MEM_REF, build_aligned_type (type, BITS_PER_UNIT),
                      unshare_expr (address), build_zero_cst (any_alias));
}

/* Add to SEQ what gives the value of TYPE that CALL puts at OFFSET.  */
static tree
build_value (gimple_seq *seq, gcall *call, tree type, tree offset)
{
  tree source = gimple_call_arg (call, 1);
  if (gimple_call_builtin_p (call, BUILT_IN_MEMSET))
    {
      tree byte = gimple_convert (seq, unsigned_char_type_node, source);
      return gimple_build (seq, MULT_EXPR, type,
                           gimple_convert (seq, type, byte),
                           build_int_cstu (type, UINT64_MAX / UINT8_MAX));
    }
  tree value = make_ssa_name (type);
  gimple *load
      = gimple_build_assign (value, build_place (seq, type, source, offset));
  gimple_seq_add_stmt (seq, load);
  return value;
}

/* Return the moves of COPY, the last of which is at LAST_OFFSET.  All loads
   come first, as memmove needs.  */
static gimple_seq
build_moves (const small_copy &copy, tree last_offset)
{
  tree type = build_nonstandard_integer_type (copy.width * BITS_PER_UNIT, 1);
  gimple_seq loads = nullptr, stores = nullptr;
  for (unsigned i = 0; i < copy.moves; i++)
    {
      tree offset
          = i + 1 == copy.moves
                ? last_offset
                : gimple_build (&loads, MIN_EXPR, sizetype, last_offset,
                                size_int (i * copy.width));
      tree value = build_value (&loads, copy.call, type, offset);
      tree place = build_place (&stores, type, gimple_call_arg (copy.call, 0),
                                offset);
      gimple_seq_add_stmt (&stores, gimple_build_assign (place, value));
    }
  gimple_seq_add_seq (&loads, stores);
  gimple_seq_set_location (loads, gimple_location (copy.call));
  return loads;
}

/* Have SEQ compute the result of CALL, which has SIZE, in its place.  */
static void
take_result (gimple_seq *seq, gcall *call, tree size)
{
  tree result = gimple_call_lhs (call);
  if (!result)
    return;
  tree value = unshare_expr (gimple_call_arg (call, 0));
  if (gimple_call_builtin_p (call, BUILT_IN_MEMPCPY))
    value = gimple_build (seq, POINTER_PLUS_EXPR, TREE_TYPE (value), value,
                          size);
  gimple_call_set_lhs (call, NULL_TREE);
  update_stmt (call);
  gimple_seq_add_stmt (seq, gimple_build_assign (result, value));
}

/* Have FAST run in the place of CALL, if TEST before it holds.  */
static void
add_fast_path (gcond *test, gcall *call, gimple_seq fast)
{
  edge to_call = split_block (gimple_bb (test), test);
  basic_block join = split_block (gimple_bb (call), call)->dest;
  basic_block block = create_empty_bb (to_call->src);
  add_bb_to_loop (block, to_call->src->loop_father);
  edge to_fast = make_edge (to_call->src, block, EDGE_TRUE_VALUE);
  make_single_succ_edge (block, join, EDGE_FALLTHRU);
  to_call->flags = EDGE_FALSE_VALUE;
  to_fast->probability = to_probability ((1 + params.min_value_share) / 2);
  to_call->probability = to_fast->probability.invert ();
  block->count = to_fast->count ();
  to_call->dest->count = to_call->count ();
  gimple_stmt_iterator start = gsi_start_bb (block);
  gsi_insert_seq_after (&start, fast, GSI_NEW_STMT);
}

static void
expand_copy (const small_copy &copy)
{
  if (dump_enabled_p ())
    dump_printf_loc (MSG_OPTIMIZED_LOCATIONS, copy.call,
                     "afdo: sizes from %u to %u need no call\n", copy.width,
                     copy.width * copy.moves);
  gimple_seq before = nullptr;
  tree size
      = gimple_convert (&before, sizetype, gimple_call_arg (copy.call, 2));
  take_result (&before, copy.call, size);
  tree excess = gimple_build (&before, MINUS_EXPR, sizetype, size,
                              size_int (copy.width));
  gcond *test = gimple_build_cond (LE_EXPR, excess,
                                   size_int ((copy.moves - 1) * copy.width),
                                   NULL_TREE, NULL_TREE);
  gimple_seq_add_stmt (&before, test);
  gimple_seq_set_location (before, gimple_location (copy.call));
  gimple_stmt_iterator gsi = gsi_for_stmt (copy.call);
  gsi_insert_seq_before (&gsi, before, GSI_SAME_STMT);
  add_fast_path (test, copy.call, build_moves (copy, excess));
}

/* Whether CALL still has a variable size, and may get a block of its own.  */
static bool
can_expand (gcall *call)
{
  tree name;
  ssa_op_iter iter;
  FOR_EACH_SSA_TREE_OPERAND (name, call, iter, SSA_OP_USE | SSA_OP_DEF)
    if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI (name))
      return false;
  return is_stringop (call)
         && TREE_CODE (gimple_call_arg (call, 2)) == SSA_NAME
         && !stmt_ends_bb_p (call) && !gimple_call_must_tail_p (call);
}

static bool
is_worth_expanding (const small_copy &copy)
{
  profile_count count = gimple_bb (copy.call)->count.ipa ();
  machine_mode mode
      = int_mode_for_size (copy.width * BITS_PER_UNIT, 0).else_blk ();
  return count.nonzero_p ()
         && !targetm.slow_unaligned_access (mode, BITS_PER_UNIT)
         && gain_for_size (count, params.small_copy_saved_time,
                           MOVE_SIZE * (int)copy.moves)
                >= params.min_gain_for_size;
}

static std::vector<small_copy>
find_small_copies (function *fun)
{
  std::vector<small_copy> copies;
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    for (gimple_stmt_iterator gsi = gsi_start_bb (bb); !gsi_end_p (gsi);
         gsi_next (&gsi))
      if (gcall *call = dyn_cast<gcall *> (gsi_stmt (gsi)))
        if (histogram_value sizes
            = gimple_histogram_value_of_type (fun, call, HIST_TYPE_INTERVAL))
          {
            small_copy copy = { call, (unsigned)sizes->hdata.intvl.int_start,
                                sizes->hdata.intvl.steps };
            if (can_expand (call) && is_worth_expanding (copy))
              copies.push_back (copy);
          }
  return copies;
}

static void
expand_small_copies (function *fun)
{
  const std::vector<small_copy> copies = find_small_copies (fun);
  if (copies.empty ())
    return;
  free_dominance_info (CDI_DOMINATORS);
  for (const small_copy &copy : copies)
    expand_copy (copy);
  mark_virtual_operands_for_renaming (fun);
  update_ssa (TODO_update_ssa_only_virtuals);
}

/* The sanitizers have had their turn, and count on seeing the call.  */
static bool
may_have_small_copies (function *fun)
{
  return VALUE_HISTOGRAMS (fun) && was_entered (fun) && !flag_sanitize
         && flag_value_profile_transformations
         && optimize_function_for_speed_p (fun);
}

void
register_small_copy_pass (const char *name)
{
  add_function_pass (
      name, PASS_POS_INSERT_BEFORE, "widening_mul", 1,
      { "afdo_copies", may_have_small_copies, expand_small_copies });
}
