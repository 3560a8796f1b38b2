/* Deciding how each AArch64 instruction is followed.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Only what is listed is followed.  Vector instructions are listed by the
   class, since none outside those of loads and stores has hidden effects.  */

#include "converter/record/lookahead/engine/aarch64/instruction.h"
#include "converter/record/lookahead/engine/aarch64/stub.h"
#include "converter/record/lookahead/engine/cost.h"

static uint32_t
relative (struct cached_instruction *instruction, uint32_t code, int low,
          int width)
{
  instruction->base = PC;
  instruction->offset = signed_field (code, low, width) * INSTRUCTION_SIZE;
  return code;
}

static uint32_t
far_target (struct cached_instruction *instruction, uint32_t code)
{
  return relative (instruction, code, 0, 26);
}

static uint32_t
near_target (struct cached_instruction *instruction, uint32_t code)
{
  return relative (instruction, code, 5, 19);
}

static uint32_t
nearest_target (struct cached_instruction *instruction, uint32_t code)
{
  return relative (instruction, code, 5, 14);
}

static uint32_t
address (struct cached_instruction *instruction, uint32_t code)
{
  bool is_page = field (code, 31, 1);
  instruction->base = is_page ? PC_PAGE : PC;
  instruction->offset = ((signed_field (code, 5, 19) * 4 + field (code, 29, 2))
                         * (is_page ? ADRP_PAGE_SIZE : 1));
  return code;
}

static uint32_t
on_rd (struct cached_instruction *instruction, uint32_t code)
{
  instruction->base = general_register (code, 0);
  return code;
}

static uint32_t
on_rn (struct cached_instruction *instruction, uint32_t code)
{
  instruction->base = general_register (code, 5);
  return code;
}

static uint32_t
on_lr (struct cached_instruction *instruction, uint32_t code)
{
  instruction->base = LR;
  return code;
}

static uint32_t
on_ip1 (struct cached_instruction *instruction, uint32_t code)
{
  instruction->base = IP1;
  return code;
}

static uint32_t
on_vectors (struct cached_instruction *instruction, uint32_t code)
{
  instruction->uses_vectors = true;
  return code;
}

static const struct form immediate_forms[] = {
  { 0x1f000000, 0x10000000, OP_ADDRESS, 0, RD, 1, address },
  { 0x3f800000, 0x31000000, OP_NATIVE, RN, RD | NZCV, 1, NULL }, /* adds */
  { 0x7f800000, 0x72000000, OP_NATIVE, RN, RD | NZCV, 1, NULL }, /* ands */
  { 0x1fc00000, 0x11800000, OP_UNFOLLOWED, 0, 0, 0, NULL },      /* addg */
  { 0x7f800000, 0x72800000, OP_NATIVE, RD, RD, 1, NULL },        /* movk */
  { 0x1f800000, 0x12800000, OP_NATIVE, 0, RD, 1, NULL },         /* movz */
  { 0x7f800000, 0x33000000, OP_NATIVE, RD | RN, RD, 1, NULL },   /* bfm */
  { 0x7f800000, 0x13800000, OP_NATIVE, RN | RM, RD, 1, NULL },   /* extr */
  { 0x1f800000, 0x13800000, OP_UNFOLLOWED, 0, 0, 0, NULL },
  { 0, 0, OP_NATIVE, RN, RD, 1, NULL }
};

static const struct form register_forms[] = {
  { 0x3f000000, 0x2b000000, OP_NATIVE, RN | RM, RD | NZCV, 1,
    NULL }, /* adds */
  { 0x7f000000, 0x6a000000, OP_NATIVE, RN | RM, RD | NZCV, 1,
    NULL }, /* ands */
  { 0x1e000000, 0x0a000000, OP_NATIVE, RN | RM, RD, 1, NULL },
  { 0x1fe0fc00, 0x1a000000, OP_NATIVE, RN | RM | NZCV, RD | NZCV, 1,
    NULL }, /* adc */
  { 0x3fa00000, 0x3a000000, OP_NATIVE, RN | RM | NZCV, NZCV, 1,
    NULL }, /* ccmp */
  { 0x1fe00000, 0x1a800000, OP_SELECT, RN | RM | NZCV, RD, 1, NULL },
  { 0x7fe0f800, 0x1ac00800, OP_DIVIDE, RN | RM, RD, COST_DIVISION, NULL },
  { 0x7fe0f000, 0x1ac02000, OP_NATIVE, RN | RM, RD, 1, NULL },      /* lslv */
  { 0x7fe0c000, 0x1ac04000, OP_NATIVE, RN | RM, RD, 1, NULL },      /* crc32 */
  { 0x7fff0000, 0x5ac00000, OP_NATIVE, RN, RD, 1, NULL },           /* clz */
  { 0xffffd000, 0xdac11000, OP_STRIP, RD, RD, 1, on_rd },           /* autia */
  { 0xfffffbe0, 0xdac143e0, OP_STRIP, RD, RD, 1, on_rd },           /* xpaci */
  { 0x1f000000, 0x1b000000, OP_NATIVE, RN | RM | RA, RD, 1, NULL }, /* madd */
  { 0 }
};

/* The thread's keys are secret, so a return address is left unsigned, and any
   signature passes.  Other signed pointers might be compared.  */
static const struct form control_forms[] = {
  { 0xfc000000, 0x14000000, OP_JUMP, 0, 0, 1, far_target },
  { 0xfc000000, 0x94000000, OP_CALL, 0, 0, 1, far_target },
  { 0xff000000, 0x54000000, OP_JUMP_IF, NZCV, 0, 1, near_target },
  { 0x7e000000, 0x34000000, OP_JUMP_IF_ZERO, RD, 0, 1, near_target },
  { 0x7e000000, 0x36000000, OP_JUMP_IF_BIT, RD, 0, 1, nearest_target },
  { 0xfefff000, 0xd61f0000, OP_JUMP, RN, 0, 1, on_rn },
  { 0xfefff000, 0xd63f0000, OP_CALL, RN, 0, 1, on_rn },
  { 0xfffffc1f, 0xd65f0000, OP_RETURN, RN, 0, 1, on_rn },
  { 0xfffffbff, 0xd65f0bff, OP_RETURN, 0, 0, 1, on_lr }, /* retaa */
  { 0xffe0001f, 0xd4000001, OP_SYSTEM_CALL, 0, 0, 1, NULL },
  { 0xffffffff, 0xd50320ff, OP_STRIP, 0, 0, 1, on_lr },  /* xpaclri */
  { 0xffffff9f, 0xd503239f, OP_STRIP, 0, 0, 1, on_lr },  /* autiasp */
  { 0xffffffbf, 0xd503219f, OP_STRIP, 0, 0, 1, on_ip1 }, /* autia1716 */
  { 0xffffff1f, 0xd503201f, OP_NOTHING, 0, 0, 1, NULL }, /* nop, yield */
  { 0xfffffe1f, 0xd503221f, OP_NOTHING, 0, 0, 1, NULL }, /* csdb, paciasp */
  { 0xffffff1f, 0xd503241f, OP_NOTHING, 0, 0, 1, NULL }, /* bti */
  { 0xfffff0ff, 0xd503305f, OP_NOTHING, 0, 0, 1, NULL }, /* clrex */
  { 0xfffff09f, 0xd503309f, OP_NOTHING, 0, 0, COST_ATOMIC, NULL }, /* dmb */
  { 0xffffffe0, 0xd50b7420, OP_ZERO_BLOCK, RD, 0, 4, on_rd },
  { 0xffffffe0, 0xd53bd040, OP_READ_THREAD_POINTER, 0, RD, 1, NULL },
  { 0xffffffe0, 0xd51bd040, OP_WRITE_THREAD_POINTER, RD, 0, 1, on_rd },
  { 0xffffffe0, 0xd53b00e0, OP_NATIVE, 0, RD, 1, NULL }, /* mrs dczid_el0 */
  { 0xffdfffe0, 0xd51b4200, OP_NATIVE, RD | NZCV, RD | NZCV, 1,
    NULL }, /* nzcv */
  { 0xffdfffc0, 0xd51b4400, OP_NATIVE, RD, RD, 1,
    on_vectors },                                             /* fpcr, fpsr */
  { 0xffffff9f, 0xd500401f, OP_NATIVE, NZCV, NZCV, 1, NULL }, /* cfinv */
  { 0 }
};

static const struct form simd_forms[]
    = { { 0x7f20fc00, 0x1e201800, OP_NATIVE, 0, 0, COST_DIVISION,
          on_vectors }, /* fdiv */
        { 0, 0, OP_NATIVE, 0, 0, 1, on_vectors } };

static const struct form scalable_forms[]
    = { { 0xff20f800, 0x04205800, OP_UNFOLLOWED, 0, 0, 0, NULL }, /* rdsvl */
        { 0, 0, OP_NATIVE, 0, 0, 1, on_vectors } };

static const struct form no_forms[] = { { 0 } };

static const struct form *
forms_of_class (uint32_t code)
{
  switch (field (code, 25, 4))
    {
    case 0x0:
    case 0x1:
    case 0x3:
      return no_forms;
    case 0x2:
      return field (code, 31, 1) ? scalable_memory_forms : scalable_forms;
    case 0x8:
    case 0x9:
      return immediate_forms;
    case 0xa:
    case 0xb:
      return control_forms;
    case 0x5:
    case 0xd:
      return register_forms;
    case 0x7:
    case 0xf:
      return simd_forms;
    default:
      return memory_forms;
    }
}

/* Return the set of registers that USES stands for in CODE.  */
static uint32_t
register_set (uint32_t code, unsigned uses)
{
  return ((named_registers (code, uses) & ~FLAGS_BIT)
          | (uses & NZCV ? FLAGS_BIT : 0));
}

static stub_function *
make_stub (const struct cached_instruction *instruction, uint32_t code)
{
  /* It does no harm to take a vector's number for a general register's.  */
  uint32_t set = (instruction->reads | instruction->writes
                  | (instruction->uses_vectors
                         ? register_set (code, RD | RN | RM | NZCV)
                         : 0));
  return stub_make (code, set, instruction->access);
}

static uint8_t
latency_of (const struct cached_instruction *instruction)
{
  bool multiplies = (instruction->code & 0x1f000000) == 0x1b000000;
  return (instruction->access                       ? 0
          : instruction->cost == COST_DIVISION      ? CYCLES_DIVISION
          : multiplies || instruction->uses_vectors ? CYCLES_COMPLEX
                                                    : 1);
}

void
instruction_decode (struct cached_instruction *instruction, uint32_t code)
{
  const struct form *form = forms_of_class (code);
  while ((code & form->mask) != form->value)
    form++;
  *instruction
      = (struct cached_instruction){ .code = code,
                                     .reads = register_set (code, form->reads),
                                     .writes
                                     = register_set (code, form->writes),
                                     .operation = form->operation,
                                     .cost = form->cost,
                                     .base = ZERO,
                                     .index = ZERO,
                                     .extension = EXTEND_NONE };
  uint32_t to_run = form->decode ? form->decode (instruction, code) : code;
  instruction->latency = latency_of (instruction);
  if (form->operation >= OP_NATIVE && form->operation <= OP_STORE_EXCLUSIVE)
    instruction->stub = make_stub (instruction, to_run);
}
