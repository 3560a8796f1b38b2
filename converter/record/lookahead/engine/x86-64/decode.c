/* Deciding how to follow an x86-64 instruction.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Control flow, the stack, strings and gathers are interpreted.  Any other
   instruction runs natively if all that it touches is in the copy.  */

#include "converter/record/lookahead/engine/cost.h"
#include "converter/record/lookahead/engine/x86-64/instruction.h"
#include "converter/record/lookahead/engine/x86-64/stub.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

struct decoded
{
  ZydisDecodedInstruction info;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

static bool
is_general (ZydisRegister reg)
{
  ZydisRegisterClass class = ZydisRegisterGetClass (reg);
  return class >= ZYDIS_REGCLASS_GPR8 && class <= ZYDIS_REGCLASS_GPR64;
}

/* Return the place in state.registers of REG; that of 0 if it has none.  */
static uint8_t
register_number (ZydisRegister reg)
{
  if (is_general (reg))
    return ZydisRegisterGetId (
        ZydisRegisterGetLargestEnclosing (ZYDIS_MACHINE_MODE_LONG_64, reg));
  return (reg == ZYDIS_REGISTER_RIP || reg == ZYDIS_REGISTER_EIP ? RIP
          : reg == ZYDIS_REGISTER_FS                             ? FS_BASE
          : reg == ZYDIS_REGISTER_GS                             ? GS_BASE
                                                                 : ZERO);
}

/* Whether REG is among those that XSAVE_COMPONENTS covers.  */
static bool
is_vector_state (ZydisRegister reg)
{
  switch (ZydisRegisterGetClass (reg))
    {
    case ZYDIS_REGCLASS_X87:
    case ZYDIS_REGCLASS_MMX:
    case ZYDIS_REGCLASS_XMM:
    case ZYDIS_REGCLASS_YMM:
    case ZYDIS_REGCLASS_ZMM:
    case ZYDIS_REGCLASS_MASK:
      return true;
    default:
      return (reg == ZYDIS_REGISTER_MXCSR || reg == ZYDIS_REGISTER_X87CONTROL
              || reg == ZYDIS_REGISTER_X87STATUS
              || reg == ZYDIS_REGISTER_X87TAG);
    }
}

/* Return the operand in memory that the encoding names, or null.  */
static const ZydisDecodedOperand *
memory_operand (const struct decoded *decoded)
{
  for (int i = 0; i < decoded->info.operand_count_visible; i++)
    if (decoded->operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY)
      return &decoded->operands[i];
  return NULL;
}

static void
describe_operands (struct cached_instruction *instruction,
                   const struct decoded *decoded)
{
  const ZydisDecodedOperand *first = decoded->operands;
  if (decoded->info.operand_count_visible > 0)
    {
      if (first->type == ZYDIS_OPERAND_TYPE_REGISTER)
        instruction->reg = register_number (first->reg.value);
      else if (first->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        {
          instruction->reg = first->imm.is_relative ? RIP : ZERO;
          instruction->immediate = (int32_t)first->imm.value.s;
        }
    }
  instruction->size = decoded->info.operand_width / 8;
  instruction->short_address = decoded->info.address_width == 32;

  const ZydisDecodedOperand *memory = memory_operand (decoded);
  if (!memory)
    return;
  instruction->base = register_number (memory->mem.base);
  instruction->index = register_number (memory->mem.index);
  instruction->scale = memory->mem.scale;
  instruction->displacement = memory->mem.disp.value;
  if (memory->mem.type == ZYDIS_MEMOP_TYPE_AGEN)
    return;
  instruction->segment = register_number (memory->mem.segment);
  instruction->size = memory->size / 8;
  instruction->loads = memory->actions & ZYDIS_OPERAND_ACTION_MASK_READ;
  instruction->access = (memory->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE
                             ? PROT_READ | PROT_WRITE
                             : PROT_READ);
}

/* Return the bit that stands for REG among those that are waited for.  */
static uint32_t
register_bit (ZydisRegister reg)
{
  ZydisRegisterClass class = ZydisRegisterGetClass (reg);
  if (class >= ZYDIS_REGCLASS_XMM && class <= ZYDIS_REGCLASS_ZMM)
    return 1u << (N_GENERAL + ZydisRegisterGetId (reg) % N_GENERAL);
  return is_general (reg) ? 1u << register_number (reg) & ~FLAGS_BIT : 0;
}

/* Clearing a register does not wait for its value.  */
static bool
clears_register (const struct decoded *decoded)
{
  const ZydisDecodedOperand *last
      = &decoded->operands[MAX (decoded->info.operand_count_visible, 2) - 1];
  return (strstr (ZydisMnemonicGetString (decoded->info.mnemonic), "xor")
          && last[0].type == ZYDIS_OPERAND_TYPE_REGISTER
          && last[-1].type == ZYDIS_OPERAND_TYPE_REGISTER
          && last[0].reg.value == last[-1].reg.value);
}

static void
describe_dependences (struct cached_instruction *instruction,
                      const struct decoded *decoded)
{
  const ZydisDecodedOperand *memory = memory_operand (decoded);
  uint32_t reads = (memory ? register_bit (memory->mem.base)
                                 | register_bit (memory->mem.index)
                           : 0);
  for (int i = 0; i < decoded->info.operand_count; i++)
    {
      const ZydisDecodedOperand *operand = &decoded->operands[i];
      if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER)
        continue;
      uint32_t bit = register_bit (operand->reg.value);
      if (operand->actions
          & (ZYDIS_OPERAND_ACTION_MASK_READ | ZYDIS_OPERAND_ACTION_CONDWRITE))
        reads |= bit;
      if (!(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
        continue;
      instruction->writes |= bit;
      instruction->hides_data
          |= (!bit && is_vector_state (operand->reg.value)
              && operand->reg.value != ZYDIS_REGISTER_MXCSR);
    }
  instruction->reads = clears_register (decoded) ? 0 : reads;
  const ZydisAccessedFlags *flags = decoded->info.cpu_flags;
  instruction->reads |= flags && flags->tested ? FLAGS_BIT : 0;
  instruction->writes |= flags && flags->modified ? FLAGS_BIT : 0;
}

/* Whether INFO depends on, or changes, more than its operands show.  */
static bool
has_hidden_effects (const ZydisDecodedInstruction *info)
{
  switch (info->meta.category)
    {
    case ZYDIS_CATEGORY_AMX_TILE:
    case ZYDIS_CATEGORY_CET:
    case ZYDIS_CATEGORY_CLZERO:
    case ZYDIS_CATEGORY_ENQCMD:
    case ZYDIS_CATEGORY_INTERRUPT:
    case ZYDIS_CATEGORY_IO:
    case ZYDIS_CATEGORY_KEYLOCKER:
    case ZYDIS_CATEGORY_KEYLOCKER_WIDE:
    case ZYDIS_CATEGORY_PADLOCK:
    case ZYDIS_CATEGORY_PKU:
    case ZYDIS_CATEGORY_PT:
    case ZYDIS_CATEGORY_RDPID:
    case ZYDIS_CATEGORY_RDPRU:
    case ZYDIS_CATEGORY_RDRAND:
    case ZYDIS_CATEGORY_RDSEED:
    case ZYDIS_CATEGORY_RDWRFSGS:
    case ZYDIS_CATEGORY_SGX:
    case ZYDIS_CATEGORY_SMAP:
    case ZYDIS_CATEGORY_SYSCALL:
    case ZYDIS_CATEGORY_SYSRET:
    case ZYDIS_CATEGORY_SYSTEM:
    case ZYDIS_CATEGORY_TSX_LDTRK:
    case ZYDIS_CATEGORY_UINTR:
    case ZYDIS_CATEGORY_VTX:
    case ZYDIS_CATEGORY_WAITPKG:
      return true;
    default:
      return (info->attributes & ZYDIS_ATTRIB_IS_PRIVILEGED
              || info->meta.isa_ext == ZYDIS_ISA_EXT_RTM
              || info->meta.isa_set == ZYDIS_ISA_SET_LWP
              || info->mnemonic == ZYDIS_MNEMONIC_CPUID
              || info->mnemonic == ZYDIS_MNEMONIC_XGETBV);
    }
}

/* Add to *REGISTERS the general register that OPERAND is.  Return whether a
   stub can supply OPERAND.  */
static bool
add_operand (const ZydisDecodedOperand *operand, unsigned *registers)
{
  if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
    return (operand->mem.type == ZYDIS_MEMOP_TYPE_MEM && operand->size > 0
            && operand->encoding == ZYDIS_OPERAND_ENCODING_MODRM_RM);
  if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER)
    return operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
  ZydisRegister reg = operand->reg.value;
  if (is_general (reg))
    *registers |= 1u << register_number (reg);
  return (is_general (reg) || is_vector_state (reg)
          || ZydisRegisterGetClass (reg) == ZYDIS_REGCLASS_FLAGS
          || reg == ZYDIS_REGISTER_XCR0);
}

/* Not every instruction lists the vector state that it uses, so name those
   that use none.  */
static bool
is_integer_only (const ZydisDecodedInstruction *info)
{
  switch (info->meta.isa_ext)
    {
    case ZYDIS_ISA_EXT_BASE:
    case ZYDIS_ISA_EXT_LONGMODE:
    case ZYDIS_ISA_EXT_BMI1:
    case ZYDIS_ISA_EXT_BMI2:
      return true;
    default:
      return false;
    }
}

/* Give INSTRUCTION a stub and return OPERATION, if it can run natively.  */
static enum execution_kind
make_native (struct cached_instruction *instruction,
             const struct decoded *decoded, enum execution_kind operation)
{
  unsigned registers = 0;
  if (has_hidden_effects (&decoded->info))
    return OP_UNFOLLOWED;
  for (int i = 0; i < decoded->info.operand_count; i++)
    if (!add_operand (&decoded->operands[i], &registers))
      return OP_UNFOLLOWED;
  instruction->needs_vectors = !is_integer_only (&decoded->info);
  instruction->stub
      = stub_make (&decoded->info, (const uint8_t *)instruction->code,
                   registers, instruction->access);
  return operation;
}

static enum execution_kind
classify_string (struct cached_instruction *instruction,
                 const ZydisDecodedInstruction *info)
{
  if (instruction->short_address
      || info->attributes
             & (ZYDIS_ATTRIB_HAS_SEGMENT_FS | ZYDIS_ATTRIB_HAS_SEGMENT_GS))
    return OP_UNFOLLOWED;
  if (info->attributes & ZYDIS_ATTRIB_HAS_REPNE)
    instruction->repeat = REPEAT_WHILE_UNEQUAL;
  else if (info->attributes & (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE))
    instruction->repeat = REPEAT_WHILE_EQUAL;
  switch (info->opcode & ~1)
    {
    case 0xa4:
      return OP_MOVS;
    case 0xa6:
      return OP_CMPS;
    case 0xaa:
      return OP_STOS;
    case 0xac:
      return OP_LODS;
    case 0xae:
      return OP_SCAS;
    default:
      return OP_UNFOLLOWED;
    }
}

static int
vector_size (ZydisRegister reg)
{
  return ZydisRegisterGetWidth (ZYDIS_MACHINE_MODE_LONG_64, reg) / 8;
}

/* The operands are DATA, MEMORY, MASK for AVX2; DATA, MASK, MEMORY for a
   gather of AVX-512; and MEMORY, MASK, DATA for a scatter.  */
static enum execution_kind
classify_lanes (struct cached_instruction *instruction,
                const struct decoded *decoded)
{
  const ZydisDecodedInstruction *info = &decoded->info;
  if (info->operand_count_visible != 3)
    return OP_UNFOLLOWED;
  bool scatters = info->meta.category == ZYDIS_CATEGORY_SCATTER;
  bool has_opmask = info->encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX;
  ZydisRegister data = decoded->operands[scatters ? 2 : 0].reg.value;
  ZydisRegister mask = decoded->operands[has_opmask ? 1 : 2].reg.value;
  ZydisRegister index = memory_operand (decoded)->mem.index;
  int index_size = info->opcode & 1 ? 8 : 4;
  instruction->size
      = (has_opmask ? info->raw.evex.W : info->raw.vex.W) ? 8 : 4;
  instruction->lanes
      = (struct lanes){ .count = MIN (vector_size (data) / instruction->size,
                                      vector_size (index) / index_size),
                        .data = ZydisRegisterGetId (data),
                        .index = ZydisRegisterGetId (index),
                        .index_size = index_size,
                        .mask = ZydisRegisterGetId (mask),
                        .has_opmask = has_opmask };
  return scatters ? OP_SCATTER : OP_GATHER;
}

/* Return OPERATION, if DECODED has the usual form: near, of 64 bits, and not
   about a segment register.  */
static enum execution_kind
if_usual (const struct decoded *decoded, enum execution_kind operation)
{
  const ZydisDecodedOperand *first = decoded->operands;
  bool is_segment = (first->type == ZYDIS_OPERAND_TYPE_REGISTER
                     && ZydisRegisterGetClass (first->reg.value)
                            == ZYDIS_REGCLASS_SEGMENT);
  /* Processors disagree on a branch with a size prefix, unless REX.W
     overrides it, as in calls of __tls_get_addr.  */
  bool is_narrow = (decoded->info.attributes & ZYDIS_ATTRIB_HAS_OPERANDSIZE
                    && !decoded->info.raw.rex.W);
  return (is_segment || is_narrow
                  || decoded->info.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR
              ? OP_UNFOLLOWED
              : operation);
}

static enum execution_kind
classify_by_category (struct cached_instruction *instruction,
                      const struct decoded *decoded)
{
  const ZydisDecodedInstruction *info = &decoded->info;
  switch (info->meta.category)
    {
    case ZYDIS_CATEGORY_NOP:
    case ZYDIS_CATEGORY_WIDENOP:
    case ZYDIS_CATEGORY_PREFETCH:
    case ZYDIS_CATEGORY_PREFETCHWT1:
    case ZYDIS_CATEGORY_CLDEMOTE:
      return OP_NOTHING;
    case ZYDIS_CATEGORY_COND_BR:
      instruction->condition = info->opcode & 15;
      return (info->opcode >> 4 == 7 || info->opcode >> 4 == 8
                  ? if_usual (decoded, OP_JUMP_IF)
                  : OP_UNFOLLOWED);
    case ZYDIS_CATEGORY_STRINGOP:
      return classify_string (instruction, info);
    case ZYDIS_CATEGORY_AVX2GATHER:
    case ZYDIS_CATEGORY_GATHER:
    case ZYDIS_CATEGORY_SCATTER:
      return classify_lanes (instruction, decoded);
    case ZYDIS_CATEGORY_XSAVE:
    case ZYDIS_CATEGORY_XSAVEOPT:
      return make_native (instruction, decoded, OP_XSAVE);
    default:
      return make_native (instruction, decoded,
                          instruction->access ? OP_NATIVE_MEMORY : OP_NATIVE);
    }
}

static enum execution_kind
classify (struct cached_instruction *instruction,
          const struct decoded *decoded)
{
  const ZydisDecodedOperand *second = &decoded->operands[1];
  switch (decoded->info.mnemonic)
    {
    case ZYDIS_MNEMONIC_SYSCALL:
      return OP_SYSTEM_CALL;
    case ZYDIS_MNEMONIC_ENDBR64:
    case ZYDIS_MNEMONIC_PAUSE:
      return OP_NOTHING;
    case ZYDIS_MNEMONIC_LEA:
      return OP_LEA;
    case ZYDIS_MNEMONIC_PUSH:
      return if_usual (decoded, OP_PUSH);
    case ZYDIS_MNEMONIC_POP:
      return if_usual (decoded, OP_POP);
    case ZYDIS_MNEMONIC_LEAVE:
      return if_usual (decoded, OP_LEAVE);
    case ZYDIS_MNEMONIC_CALL:
      return if_usual (decoded, OP_CALL);
    case ZYDIS_MNEMONIC_RET:
      return if_usual (decoded, OP_RETURN);
    case ZYDIS_MNEMONIC_JMP:
      return if_usual (decoded, OP_JUMP);
    case ZYDIS_MNEMONIC_JRCXZ:
      return if_usual (decoded, OP_JRCXZ);
    case ZYDIS_MNEMONIC_LOOP:
      return (instruction->short_address ? OP_UNFOLLOWED
                                         : if_usual (decoded, OP_LOOP));
    case ZYDIS_MNEMONIC_CLD:
    case ZYDIS_MNEMONIC_STD:
      instruction->immediate = decoded->info.mnemonic == ZYDIS_MNEMONIC_STD;
      return OP_SET_DIRECTION;
    case ZYDIS_MNEMONIC_RDTSC:
    case ZYDIS_MNEMONIC_RDTSCP:
      return OP_READ_CLOCK;
    case ZYDIS_MNEMONIC_RDSSPD:
    case ZYDIS_MNEMONIC_RDSSPQ:
      return OP_READ_SHADOW_STACK;
    case ZYDIS_MNEMONIC_INCSSPQ:
      return OP_POP_SHADOW_STACK;
    case ZYDIS_MNEMONIC_BT:
    case ZYDIS_MNEMONIC_BTC:
    case ZYDIS_MNEMONIC_BTR:
    case ZYDIS_MNEMONIC_BTS:
      if (!instruction->access || second->type != ZYDIS_OPERAND_TYPE_REGISTER)
        break;
      instruction->reg = register_number (second->reg.value);
      return make_native (instruction, decoded, OP_BIT_STRING);
    default:
      break;
    }
  return classify_by_category (instruction, decoded);
}

static uint8_t
cost_of (const struct decoded *decoded)
{
  switch (decoded->info.mnemonic)
    {
    case ZYDIS_MNEMONIC_DIV:
    case ZYDIS_MNEMONIC_IDIV:
    case ZYDIS_MNEMONIC_DIVSD:
    case ZYDIS_MNEMONIC_DIVSS:
    case ZYDIS_MNEMONIC_SQRTSD:
    case ZYDIS_MNEMONIC_SQRTSS:
    case ZYDIS_MNEMONIC_VDIVSD:
    case ZYDIS_MNEMONIC_VDIVSS:
    case ZYDIS_MNEMONIC_VSQRTSD:
    case ZYDIS_MNEMONIC_VSQRTSS:
      return COST_DIVISION;
    case ZYDIS_MNEMONIC_PAUSE:
    case ZYDIS_MNEMONIC_RDTSC:
    case ZYDIS_MNEMONIC_RDTSCP:
      return COST_PAUSE;
    default:
      return decoded->info.attributes & ZYDIS_ATTRIB_HAS_LOCK ? COST_ATOMIC
                                                              : 1;
    }
}

/* Moves are done by renaming.  The names of operations on floating point end
   in "ss", "sd", "ps" or "pd".  */
static uint8_t
latency_of (const struct decoded *decoded)
{
  const ZydisDecodedInstruction *info = &decoded->info;
  const char *name = ZydisMnemonicGetString (info->mnemonic);
  const char *end = name + strlen (name) - 2;
  if (info->meta.category == ZYDIS_CATEGORY_DATAXFER
      || info->meta.category == ZYDIS_CATEGORY_POP
      || info->meta.branch_type != ZYDIS_BRANCH_TYPE_NONE)
    return 0;
  if (cost_of (decoded) == COST_DIVISION)
    return CYCLES_DIVISION;
  bool is_real = (!is_integer_only (info) && strchr ("sp", end[0])
                  && strchr ("sd", end[1]));
  return is_real || strstr (name, "mul") ? CYCLES_COMPLEX : 1;
}

static void
describe_role (struct cached_instruction *instruction,
               const struct decoded *decoded)
{
  const ZydisDecodedInstruction *info = &decoded->info;
  enum execution_kind operation = instruction->operation;
  if (info->meta.category == ZYDIS_CATEGORY_COND_BR)
    instruction->role = ROLE_CONDITIONAL_JUMP;
  else if (info->meta.category == ZYDIS_CATEGORY_CMOV)
    {
      instruction->role = ROLE_CONDITIONAL_MOVE;
      instruction->condition = info->opcode & 15;
    }
  else if (info->mnemonic == ZYDIS_MNEMONIC_DIV
           || info->mnemonic == ZYDIS_MNEMONIC_IDIV)
    {
      /* AH and its kin are not the low bytes of their registers.  */
      ZydisRegister reg = decoded->operands[0].reg.value;
      if (instruction->access || reg < ZYDIS_REGISTER_AH
          || reg > ZYDIS_REGISTER_BH)
        instruction->role = ROLE_DIVISION;
    }
  else if ((operation == OP_MOVS || operation == OP_STOS)
           && instruction->repeat != REPEAT_NOT)
    instruction->role = ROLE_BLOCK_OPERATION;
}

void
instruction_decode (struct cached_instruction *instruction)
{
  *instruction = (struct cached_instruction){ .code = { instruction->code[0],
                                                        instruction->code[1] },
                                              .length = 1,
                                              .segment = ZERO,
                                              .base = ZERO,
                                              .index = ZERO,
                                              .reg = ZERO };
  ZydisDecoder decoder;
  ZydisDecoderInit (&decoder, ZYDIS_MACHINE_MODE_LONG_64,
                    ZYDIS_STACK_WIDTH_64);
  struct decoded decoded;
  if (ZYAN_FAILED (ZydisDecoderDecodeFull (&decoder, instruction->code,
                                           sizeof instruction->code,
                                           &decoded.info, decoded.operands)))
    return;
  instruction->length = decoded.info.length;
  instruction->mnemonic = decoded.info.mnemonic;
  instruction->cost = cost_of (&decoded);
  instruction->latency = latency_of (&decoded);
  describe_operands (instruction, &decoded);
  describe_dependences (instruction, &decoded);
  instruction->operation = classify (instruction, &decoded);
  describe_role (instruction, &decoded);
  instruction->has_choice
      = (decoded.info.meta.category == ZYDIS_CATEGORY_COND_BR
         || ((instruction->operation == OP_JUMP
              || instruction->operation == OP_CALL)
             && instruction->reg != RIP));
}
