/* The string instructions of x86-64.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/engine/x86-64/strings.h"

#include "converter/record/lookahead/engine/cost.h"
#include "converter/record/lookahead/engine/path-end.h"
#include "converter/record/lookahead/engine/pages.h"
#include "converter/record/lookahead/engine/x86-64/state.h"

/* One that moves more than this outlasts any budget.  */
#define MAX_STRING_BYTES 65536

/* Return the address in REG, and move it on by an element of SIZE bytes.  */
static uint64_t
advance (int reg, int size)
{
  uint64_t address = state.registers[reg];
  state.registers[reg] += state.backwards ? -size : size;
  return address;
}

static uint64_t
take_element (int reg, int size)
{
  uint64_t value = 0;
  pages_read (advance (reg, size), &value, size);
  return value;
}

static void
put_element (uint64_t value, int size)
{
  pages_write (advance (RDI, size), &value, size);
}

/* Set the flags as CMP does for A - B, of SIZE bytes.  At the top of a word
   they give the same flags but for parity, which is that of the low byte.  */
static void
compare (uint64_t a, uint64_t b, int size)
{
  int shift = 64 - 8 * size;
  uint64_t flags;
  __asm__("cmp %2, %1\n\tlahf\n\tseto %%al"
          : "=&a"(flags)
          : "r"(a << shift), "r"(b << shift)
          : "cc");
  state.flags = ((flags & ~(uint64_t)FLAG_PARITY)
                 | (__builtin_parity ((a - b) & 0xff) ? 0 : FLAG_PARITY));
}

/* Execute INSTRUCTION on one element, and return whether it may repeat.  */
static bool
execute_once (const struct cached_instruction *instruction)
{
  int size = instruction->size;
  enum execution_kind operation = instruction->operation;
  uint64_t value = (operation == OP_STOS || operation == OP_SCAS
                        ? state.registers[RAX]
                        : take_element (RSI, size));
  if (operation == OP_LODS)
    set_register (RAX, value, size);
  else if (operation == OP_MOVS || operation == OP_STOS)
    put_element (value, size);
  else
    {
      compare (value, take_element (RDI, size), size);
      return (!!(state.flags & FLAG_ZERO)
              == (instruction->repeat == REPEAT_WHILE_EQUAL));
    }
  return true;
}

uint32_t
string_execute (const struct cached_instruction *instruction)
{
  if (instruction->repeat == REPEAT_NOT)
    {
      execute_once (instruction);
      return 1;
    }
  uint32_t bytes = 0;
  for (bool goes_on = true; goes_on && state.registers[RCX];
       state.registers[RCX]--)
    {
      if ((bytes += instruction->size) > MAX_STRING_BYTES)
        end_path (END_BUDGET, 0, 0);
      goes_on = execute_once (instruction);
    }
  return COST_STRING_START + bytes / STRING_BYTES_PER_COST;
}
