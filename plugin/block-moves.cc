/* Copy and clear hot structures without string instructions.
   SPDX-License-Identifier: GPL-3.0-or-later

   On x86, GCC clears 96 bytes with "rep stos", and copies 272 with "rep movs".
   Those are short, but take dozens of cycles to start.  A call of the library
   is faster too, but not safe everywhere: not in an ifunc's resolver, say.  */

#include "plugin/gcc-compat.h"

#include "plugin/arguments.h"
#include "plugin/block-moves.h"
#include "plugin/program-summary.h"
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

void
prefer_plain_moves ()
{
  usual_choice = targetm.use_by_pieces_infrastructure_p;
  targetm.use_by_pieces_infrastructure_p = use_moves;
}

#else

void
prefer_plain_moves ()
{
}

#endif
