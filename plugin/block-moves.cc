/* Copy and clear blocks of a known size without string instructions.
   SPDX-License-Identifier: GPL-3.0-or-later

   On x86, GCC clears a structure of 96 bytes with "rep stos", and copies one
   of 272 with "rep movs".  Those are short, but take dozens of cycles to
   start.  Plain moves are faster, and for larger blocks so is the library.  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"
#include "plugin/arguments.h"
#include "plugin/block-moves.h"
#include "plugin/counts.h"
#include "plugin/program-summary.h"
#include "plugin/thresholds.h"

#if COMPAT_TARGET_X86

static decltype (targetm.use_by_pieces_infrastructure_p) usual_choice;
static const processor_costs *usual_costs;

/* Whether the block that is being expanded runs often enough for MOVES.  */
static bool
moves_would_pay (unsigned HOST_WIDE_INT moves)
{
  gimple *stmt = currently_expanding_gimple_stmt;
  return stmt && moves <= (unsigned)params.max_block_moves
         && is_hot (gimple_bb (stmt)->count)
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
  if (!for_speed)
    return false;
  if (operation == MOVE_BY_PIECES)
    return moves_would_pay (
        by_pieces_ninsns (size, alignment, MOVE_MAX_PIECES + 1, operation));
  return operation == CLEAR_BY_PIECES
         && moves_would_pay (by_pieces_ninsns (
             size, alignment, STORE_MAX_PIECES + 1, operation));
}

static stringop_algs::stringop_strategy
without_rep (const stringop_algs::stringop_strategy &strategy)
{
  bool is_rep = strategy.alg == rep_prefix_1_byte
                || strategy.alg == rep_prefix_4_byte
                || strategy.alg == rep_prefix_8_byte;
  return { strategy.max, is_rep ? libcall : strategy.alg, strategy.noalign };
}

/* Fill TABLE with the strategies of USUAL, but call the library where they
   have a string instruction.  Return its start.  */
static stringop_algs *
prefer_library (std::vector<stringop_algs> &table, const stringop_algs *usual)
{
  static_assert (MAX_STRINGOP_ALGS == 4, "one strategy for each range");
  const auto &sizes = usual[1].size;
  table.clear ();
  table.push_back (usual[0]);
  table.push_back ({ usual[1].unknown_size,
                     { without_rep (sizes[0]), without_rep (sizes[1]),
                       without_rep (sizes[2]), without_rep (sizes[3]) } });
  return table.data ();
}

static void
change_strategy (function *)
{
  static std::unique_ptr<processor_costs> costs;
  static std::vector<stringop_algs> copies, fills;
  usual_choice = targetm.use_by_pieces_infrastructure_p;
  targetm.use_by_pieces_infrastructure_p = use_moves;
  usual_costs = ix86_cost;
  /* This is off under -fno-builtin, as in memcpy itself.  */
  if (!flag_tree_loop_distribute_patterns)
    return;
  costs.reset (new processor_costs (*usual_costs));
  costs->memcpy = prefer_library (copies, usual_costs->memcpy);
  costs->memset = prefer_library (fills, usual_costs->memset);
  ix86_cost = costs.get ();
}

static void
restore_strategy (function *)
{
  targetm.use_by_pieces_infrastructure_p = usual_choice;
  ix86_cost = usual_costs;
  usual_choice = nullptr;
}

static bool
may_change_strategy (function *fun)
{
  return was_entered (fun) && optimize_function_for_speed_p (fun)
         && ix86_stringop_alg == no_stringop && !ix86_tune_memcpy_strategy
         && !ix86_tune_memset_strategy && !TARGET_INLINE_ALL_STRINGOPS
         && !TARGET_INLINE_STRINGOPS_DYNAMICALLY;
}

void
register_block_move_passes (const char *name)
{
  add_function_pass (name, PASS_POS_INSERT_AFTER, "optimized", 1,
                     { "*afdo_moves", may_change_strategy, change_strategy });
  add_rtl_pass (name, PASS_POS_INSERT_BEFORE, "vregs", 1,
                { "*afdo_moved",
                  [] (function *) { return usual_choice != nullptr; },
                  restore_strategy });
}

#else

void
register_block_move_passes (const char *)
{
}

#endif
