/* Running one instruction natively, on the copied registers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/engine/aarch64/stub.h"

#include <sys/mman.h>

/* An instruction uses at most five registers, and each takes four more.  */
#define MAX_STUB_WORDS 48

/* A function may change the registers below this one.  */
#define FIRST_PRESERVED 18

/* Instructions, with zeros for their registers.  */
#define LDR 0xf9400000
#define STR 0xf9000000
#define MOV 0x91000000 /* It takes 31 for the stack pointer.  */
#define PUSH 0xf81f0fe0
#define POP 0xf84107e0
#define MRS_NZCV 0xd53b4200
#define MSR_NZCV 0xd51b4200
#define RET 0xd65f03c0

#define RD_MASK 0x1f
#define RN_SHIFT 5
#define RN_MASK (RD_MASK << RN_SHIFT)

static uint32_t *arena, *next;

bool
stubs_init (void)
{
  next = arena = mmap (NULL, sizeof (uint32_t[MAX_STUBS][MAX_STUB_WORDS]),
                       PROT_READ | PROT_WRITE | PROT_EXEC,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return arena != MAP_FAILED;
}

void
stubs_discard (void)
{
  next = arena;
}

/* The registers that a stub keeps for itself.  */
struct temporaries
{
  int copies; /* Points to those of the thread.  */
  int scratch;
  int spare; /* The base of an address, or else our stack pointer.  */
};

static int
take_register (uint32_t *taken)
{
  int reg = __builtin_ctz (~*taken);
  *taken |= 1U << reg;
  return reg;
}

static void
emit_move (int to, int from)
{
  *next++ = MOV | from << RN_SHIFT | to;
}

/* Load or store REG, as OPCODE says, at the copy of the register COPY.  */
static void
emit_copy (uint32_t opcode, int reg, int copy, struct temporaries own)
{
  *next++ = opcode | copy << 10 | own.copies << RN_SHIFT | reg;
}

static void
emit_loads (uint32_t set, struct temporaries own)
{
  for (int reg = 0; reg <= LR; reg++)
    if (set >> reg & 1)
      {
        if (reg >= FIRST_PRESERVED)
          *next++ = PUSH | reg;
        emit_copy (LDR, reg, reg, own);
      }
  if (set & FLAGS_BIT)
    {
      emit_copy (LDR, own.scratch, FLAGS, own);
      *next++ = MSR_NZCV | own.scratch;
    }
}

static void
emit_stores (uint32_t set, struct temporaries own)
{
  if (set & FLAGS_BIT)
    {
      *next++ = MRS_NZCV | own.scratch;
      emit_copy (STR, own.scratch, FLAGS, own);
    }
  for (int reg = LR; reg >= 0; reg--)
    if (set >> reg & 1)
      {
        emit_copy (STR, reg, reg, own);
        if (reg >= FIRST_PRESERVED)
          *next++ = POP | reg;
      }
}

static void
emit_on_operand (uint32_t code, struct temporaries own)
{
  emit_copy (LDR, own.spare, OPERAND, own);
  *next++ = (code & ~RN_MASK) | own.spare << RN_SHIFT;
  emit_copy (STR, own.spare, OPERAND, own);
}

static void
emit_on_stack (uint32_t code, struct temporaries own)
{
  emit_move (own.spare, SP);
  emit_copy (LDR, own.scratch, SP, own);
  emit_move (SP, own.scratch);
  *next++ = code;
  emit_move (own.scratch, SP);
  emit_copy (STR, own.scratch, SP, own);
  emit_move (SP, own.spare);
}

/* Whether 31 may stand for the stack pointer in CODE: it does in additions and
   logic with a constant, additions with extension, and those of SVE.  */
static bool
may_use_stack (uint32_t code)
{
  return (((code & RD_MASK) == RD_MASK || (code & RN_MASK) == RN_MASK)
          && ((code & 0x1c000000) == 0x10000000
              || (code & 0x1f200000) == 0x0b200000
              || (code & 0xffa0f800) == 0x04205000));
}

stub_function *
stub_make (uint32_t code, uint32_t set, bool has_memory)
{
  uint32_t *start = next, taken = set;
  struct temporaries own;
  own.copies = take_register (&taken);
  own.scratch = take_register (&taken);
  own.spare = take_register (&taken);
  if (own.copies != 0)
    emit_move (own.copies, 0);
  emit_loads (set, own);
  if (has_memory)
    emit_on_operand (code, own);
  else if (may_use_stack (code))
    emit_on_stack (code, own);
  else
    *next++ = code;
  emit_stores (set, own);
  *next++ = RET;
  __builtin___clear_cache ((char *)start, (char *)next);
  return (stub_function *)start;
}
