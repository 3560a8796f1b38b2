/* What a conditional jump tests.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/machine/conditions.h"

#include "converter/binary/machine/decoder.h"

/* The scheduler puts fewer instructions between a comparison and its jump.  */
#define MAX_DISTANCE 32

/* Return what sets the flags for the instruction JUMP of CODE.  One comparison
   may serve several jumps in a row.  */
static struct comparand
find_comparand (const struct binary *binary,
                const struct machine_function *code,
                const struct instruction *jump)
{
  for (const struct instruction *insn = jump;
       insn > code->instructions && jump - insn < MAX_DISTANCE;)
    {
      insn--;
      if (insn->control != CONTROL_NEXT
          && insn->control != CONTROL_CONDITIONAL)
        break;
      struct effect effect = effect_of (binary, insn);
      if (effect.sets_flags || effect.sets_carry)
        return effect.comparand;
    }
  return (struct comparand){ COMPARAND_UNKNOWN, 0 };
}

uint32_t
outcome_if_taken (const struct binary *binary,
                  const struct machine_function *code, uint32_t index)
{
  const struct instruction *jump = &code->instructions[index];
  struct effect effect = effect_of (binary, jump);
  if (effect.comparand.kind != COMPARAND_UNKNOWN)
    return outcome_of (effect.jumps_if, effect.comparand);
  return outcome_of (effect.jumps_if, find_comparand (binary, code, jump));
}
