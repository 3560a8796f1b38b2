/* Copy and clear hot blocks without string instructions.
   SPDX-License-Identifier: GPL-3.0-or-later

   On x86, GCC clears 96 bytes with "rep stos", and copies 272 with "rep movs".
   Those are short, but take dozens of cycles to start.  A call of the library
   is faster too, but not safe everywhere: not in an ifunc's resolver, say.  It
   is safe where the size varies, as GCC makes one unless it knows a bound.  */

#include "plugin/gcc-compat.h"

#include "value-query.h"

#include "plugin/add-pass.h"
#include "plugin/arguments.h"
#include "plugin/block-moves.h"
#include "plugin/counts.h"
#include "plugin/program-summary.h"
#include "plugin/small-copies.h"
#include "plugin/thresholds.h"

#if COMPAT_TARGET_X86

static decltype (targetm.use_by_pieces_infrastructure_p) usual_choice;

static bool
user_chose_strategy ()
{
  return ix86_stringop_alg != no_stringop || ix86_tune_memcpy_strategy
         || ix86_tune_memset_strategy;
}

/* Whether the statement that is being expanded deserves so many MOVES.  */
static bool
moves_would_pay (unsigned HOST_WIDE_INT moves)
{
  gimple *stmt = currently_expanding_gimple_stmt;
  return stmt && profile_info && moves <= (unsigned)params.max_block_moves
         && !gimple_has_volatile_ops (stmt) && is_hot (gimple_bb (stmt)->count)
         && gain_for_size (gimple_bb (stmt)->count,
                           params.block_move_saved_time, (int)moves)
                >= params.min_gain_for_size;
}

static bool
use_moves (unsigned HOST_WIDE_INT size, unsigned alignment,
           by_pieces_operation operation, bool for_speed)
{
  if (usual_choice (size, alignment, operation, for_speed))
    return true;
  if (!for_speed || user_chose_strategy ()
      || (operation != MOVE_BY_PIECES && operation != CLEAR_BY_PIECES))
    return false;
  unsigned widest = MOVE_MAX_PIECES;
  if (operation == CLEAR_BY_PIECES)
    widest = STORE_MAX_PIECES;
  return moves_would_pay (
      by_pieces_ninsns (size, alignment, widest + 1, operation));
}

/* Whether GCC would expand CALL, of a SIZE that varies, to "rep".  It goes by
   the middle of the range.  */
static bool
expands_to_rep (gimple *call, tree size)
{
  int_range<1> range;
  if (!get_global_range_query ()->range_of_expr (range, size)
      || range.undefined_p () || wi::geu_p (range.upper_bound (), INT_MAX))
    return false;
  const int expected = (int)((range.lower_bound ().to_uhwi ()
                              + range.upper_bound ().to_uhwi ())
                             / 2);
  const stringop_algs *table = gimple_call_builtin_p (call, BUILT_IN_MEMSET)
                                   ? ix86_cost->memset
                                   : ix86_cost->memcpy;
  for (const auto &entry : table[TARGET_64BIT != 0].size)
    if (entry.max < 0 || entry.max >= expected)
      return entry.alg == rep_prefix_1_byte || entry.alg == rep_prefix_4_byte
             || entry.alg == rep_prefix_8_byte;
  return false;
}

/* Forget the bounds of such sizes in FUN's hot code, so that calls stay.  */
static void
keep_library_calls (function *fun)
{
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    for (gimple_stmt_iterator gsi = gsi_start_bb (bb);
         is_hot (bb->count) && !gsi_end_p (gsi); gsi_next (&gsi))
      if (is_stringop (gsi_stmt (gsi)))
        {
          tree size = gimple_call_arg (gsi_stmt (gsi), 2);
          if (TREE_CODE (size) == SSA_NAME
              && expands_to_rep (gsi_stmt (gsi), size))
            reset_flow_sensitive_info (size);
        }
}

static bool
may_keep_library_calls (function *fun)
{
  return was_entered (fun) && optimize_function_for_speed_p (fun)
         && !user_chose_strategy ();
}

void
avoid_string_instructions (const char *name)
{
  add_function_pass (
      name, PASS_POS_INSERT_AFTER, "optimized", 1,
      { "*afdo_stringops", may_keep_library_calls, keep_library_calls });
  usual_choice = targetm.use_by_pieces_infrastructure_p;
  targetm.use_by_pieces_infrastructure_p = use_moves;
}

#else

void
avoid_string_instructions (const char *)
{
}

#endif
