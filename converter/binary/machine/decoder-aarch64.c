/* The decoder for AArch64, on Capstone.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/machine/decoder.h"

#include "common/util/base.h"

#include <capstone/capstone.h>
#include <sys/param.h>

#define INSTRUCTION_SIZE 4
#define PAGE_OFFSET_MASK 0xfffULL

/* x0 to x18 and x30, as bits of register places.  */
#define CALL_CLOBBERED (0x4007ffffULL << REGISTER_PLACE (0))

struct aarch64_decoder
{
  struct decoder base;
  csh capstone;
  cs_insn *raw;
  char text[256];
};

/* The instructions whose bits under MASK are BITS.  They are told by their
   encoding because Capstone 4 knows nothing after Armv8.0.  */
struct pattern
{
  uint32_t mask, bits;
  enum control control;
  enum operation operation;
};

static const struct pattern patterns[] = {
  { 0xfc000000, 0x14000000, CONTROL_JUMP, OPERATION_CONTROL },
  { 0xfc000000, 0x94000000, CONTROL_CALL, OPERATION_CONTROL },
  { 0xff000010, 0x54000000, CONTROL_CONDITIONAL, OPERATION_CONTROL },
  /* cbz, cbnz, tbz and tbnz.  */
  { 0x7c000000, 0x34000000, CONTROL_CONDITIONAL, OPERATION_CONTROL },
  /* br, blr, ret and eret, with or without pointer authentication.  */
  { 0xfeff0000, 0xd61f0000, CONTROL_INDIRECT_JUMP, OPERATION_CONTROL },
  { 0xfeff0000, 0xd63f0000, CONTROL_INDIRECT_CALL, OPERATION_CONTROL },
  { 0xffff0000, 0xd65f0000, CONTROL_RETURN, OPERATION_CONTROL },
  { 0xffff0000, 0xd69f0000, CONTROL_RETURN, OPERATION_CONTROL },
  /* brk and udf.  */
  { 0xffe0001f, 0xd4200000, CONTROL_TRAP, OPERATION_CONTROL },
  { 0xffff0000, 0x00000000, CONTROL_TRAP, OPERATION_CONTROL },
  /* Hints, such as nop and bti.  */
  { 0xfffff01f, 0xd503201f, CONTROL_NEXT, OPERATION_NOP },
  /* Barriers, system calls, exclusive accesses and atomics.  */
  { 0xfffff01f, 0xd503301f, CONTROL_NEXT, OPERATION_SLOW },
  { 0xffe0001f, 0xd4000001, CONTROL_NEXT, OPERATION_SLOW },
  { 0x3f000000, 0x08000000, CONTROL_NEXT, OPERATION_SLOW },
  { 0x3f200c00, 0x38200000, CONTROL_NEXT, OPERATION_SLOW },
  /* Other loads and stores.  */
  { 0x0a000000, 0x08000000, CONTROL_NEXT, OPERATION_MOVE },
  /* Scalar floating point, Advanced SIMD and SVE.  */
  { 0x5e000000, 0x1e000000, CONTROL_NEXT, OPERATION_FLOAT },
  { 0x0e000000, 0x0e000000, CONTROL_NEXT, OPERATION_VECTOR },
  { 0x1e000000, 0x04000000, CONTROL_NEXT, OPERATION_VECTOR },
  /* Multiplications, and then all the rest.  */
  { 0x1f000000, 0x1b000000, CONTROL_NEXT, OPERATION_MULTIPLY },
  { 0, 0, CONTROL_NEXT, OPERATION_INTEGER },
};

#define NOP_ENCODING 0xd503201f

static bool
read_instruction (struct aarch64_decoder *arm, struct code code)
{
  return cs_disasm_iter (arm->capstone, &code.bytes, &code.size, &code.address,
                         arm->raw);
}

static place
register_place (unsigned reg)
{
  if (reg >= ARM64_REG_X0 && reg <= ARM64_REG_X28)
    return REGISTER_PLACE (reg - ARM64_REG_X0);
  if (reg >= ARM64_REG_W0 && reg <= ARM64_REG_W30)
    return REGISTER_PLACE (reg - ARM64_REG_W0);
  return reg == ARM64_REG_X29   ? REGISTER_PLACE (29)
         : reg == ARM64_REG_X30 ? REGISTER_PLACE (30)
         : reg == ARM64_REG_SP  ? REGISTER_PLACE (31)
                                : NO_PLACE;
}

static place
operand_place (const cs_arm64_op *operand)
{
  return operand->type == ARM64_OP_REG ? register_place (operand->reg)
                                       : NO_PLACE;
}

/* Return the stack slot that OPERAND is, if any.  */
static place
slot_place (const cs_arm64_op *operand)
{
  return operand->type == ARM64_OP_MEM && operand->mem.base == ARM64_REG_SP
                 && operand->mem.index == ARM64_REG_INVALID
             ? SLOT_PLACE (operand->mem.disp)
             : NO_PLACE;
}

static void
describe_addition (const cs_arm64_op *base, const cs_arm64_op *addend,
                   struct effect *effect)
{
  effect->kind = EFFECT_SUM;
  effect->base = operand_place (base);
  if (addend->type == ARM64_OP_IMM)
    effect->constant = (uint64_t)addend->imm << addend->shift.value;
  else
    {
      effect->index = operand_place (addend);
      effect->shift = addend->shift.value;
      effect->is_signed = addend->ext >= ARM64_EXT_SXTB;
    }
}

/* Describe a load of SIZE bytes from MEMORY.  */
static void
describe_load (const cs_arm64_op *memory, uint8_t size, struct effect *effect)
{
  if (size == 8 && slot_place (memory))
    {
      effect->kind = EFFECT_SUM;
      effect->base = slot_place (memory);
    }
  else if (memory->type == ARM64_OP_MEM)
    {
      effect->kind = EFFECT_LOAD;
      effect->size = size;
      effect->base = register_place (memory->mem.base);
      effect->index = register_place (memory->mem.index);
      effect->shift = memory->shift.value;
      effect->constant = (int64_t)memory->mem.disp;
    }
}

static void
describe_comparison (const cs_arm64_op *first, const cs_arm64_op *second,
                     struct effect *effect)
{
  effect->base = operand_place (first);
  effect->index = operand_place (second);
  if (second->type == ARM64_OP_IMM)
    {
      effect->kind = EFFECT_COMPARE;
      effect->constant = (uint64_t)second->imm << second->shift.value;
    }
  else if (effect->base && effect->index && !second->shift.value)
    effect->kind = EFFECT_COMPARE_PLACES;
}

static void
describe_effect (const cs_insn *raw, struct effect *effect)
{
  const cs_arm64 *detail = &raw->detail->arm64;
  const cs_arm64_op *first = detail->operands, *second = first + 1;
  bool is_narrow = first->reg >= ARM64_REG_W0 && first->reg <= ARM64_REG_W30;
  switch (raw->id)
    {
    case ARM64_INS_ADRP:
      effect->is_page = true;
      __attribute__ ((fallthrough));
    case ARM64_INS_ADR:
      effect->kind = EFFECT_SUM;
      effect->constant = second->imm;
      break;
    case ARM64_INS_MOV:
    case ARM64_INS_UXTW:
    case ARM64_INS_BR:
    case ARM64_INS_BLR:
      effect->base = operand_place (&first[detail->op_count - 1]);
      effect->kind = effect->base ? EFFECT_SUM : EFFECT_OTHER;
      break;
    case ARM64_INS_ADD:
      describe_addition (second, second + 1, effect);
      break;
    case ARM64_INS_LDRB:
      describe_load (second, 1, effect);
      break;
    case ARM64_INS_LDRH:
      describe_load (second, 2, effect);
      break;
    case ARM64_INS_LDRSW:
      effect->is_signed = true;
      describe_load (second, 4, effect);
      break;
    case ARM64_INS_LDR:
      describe_load (second, is_narrow ? 4 : 8, effect);
      break;
    case ARM64_INS_STR:
      effect->base = operand_place (first);
      effect->kind = effect->base ? EFFECT_SUM : EFFECT_OTHER;
      effect->dest = slot_place (second);
      break;
    case ARM64_INS_AND:
      effect->kind
          = second[1].type == ARM64_OP_IMM ? EFFECT_MASK : EFFECT_OTHER;
      effect->constant = second[1].imm;
      break;
    case ARM64_INS_CMP:
      describe_comparison (first, second, effect);
      break;
    case ARM64_INS_SUB:
      if (second[1].type != ARM64_OP_IMM || first->reg != second->reg)
        break;
      effect->kind = EFFECT_STEP;
      effect->constant = -((uint64_t)second[1].imm << second[1].shift.value);
      break;
    case ARM64_INS_MOVZ:
      effect->kind = EFFECT_SUM;
      effect->constant = (uint64_t)second->imm << second->shift.value;
      break;
    case ARM64_INS_B:
      if (detail->cc == ARM64_CC_HI || detail->cc == ARM64_CC_LS)
        effect->kind = EFFECT_RANGE_CHECK;
      else if (detail->cc == ARM64_CC_EQ)
        effect->kind = EFFECT_IF_EQUAL;
      else if (detail->cc == ARM64_CC_NE)
        effect->kind = EFFECT_IF_UNEQUAL;
      break;
    default:
      break;
    }
}

/* Tell apart what the patterns do not.  */
static enum operation
refine_operation (const cs_insn *raw, enum operation operation)
{
  switch (raw->id)
    {
    case ARM64_INS_FDIV:
    case ARM64_INS_FSQRT:
    case ARM64_INS_SDIV:
    case ARM64_INS_UDIV:
      return OPERATION_DIVIDE;
    case ARM64_INS_CCMN:
    case ARM64_INS_CCMP:
    case ARM64_INS_CMN:
    case ARM64_INS_CMP:
    case ARM64_INS_TST:
      return OPERATION_COMPARE;
    case ARM64_INS_FMOV:
    case ARM64_INS_MOV:
    case ARM64_INS_MOVK:
    case ARM64_INS_MOVN:
    case ARM64_INS_MOVZ:
    case ARM64_INS_UXTW:
      return OPERATION_MOVE;
    case ARM64_INS_LDP:
    case ARM64_INS_STP:
      return slot_place (&raw->detail->arm64.operands[2]) ? OPERATION_STACK
                                                          : operation;
    default:
      return operation;
    }
}

/* Note what RAW reads and writes.  Capstone 4 gets that wrong for aliases, but
   the rule is simple: results come first.  */
static void
note_accesses (const cs_insn *raw, struct instruction *instruction,
               struct effect *effect)
{
  const cs_arm64 *detail = &raw->detail->arm64;
  instruction->loads = starts_with (raw->mnemonic, "ld");
  instruction->stores = starts_with (raw->mnemonic, "st");
  if (instruction->control == CONTROL_NEXT && !instruction->stores
      && instruction->operation != OPERATION_COMPARE)
    {
      effect->dest = operand_place (&detail->operands[0]);
      effect->written |= 1ULL << effect->dest;
      if (instruction->loads)
        effect->written |= 1ULL << operand_place (&detail->operands[1]);
    }
  for (int i = 0; detail->writeback && i < detail->op_count; i++)
    if (detail->operands[i].type == ARM64_OP_MEM)
      effect->written |= 1ULL << register_place (detail->operands[i].mem.base);
}

/* Whether RAW serves for elements of any size, as logic and moves do.  */
static bool
is_sizeless (const cs_insn *raw)
{
  static const char *const prefixes[]
      = { "and", "or",  "eor", "bi",  "bsl", "mov", "mvn", "not",
          "tb",  "ext", "ld1", "st1", "rev", "cnt", "dup" };
  for (size_t i = 0; i < ARRAY_SIZE (prefixes); i++)
    if (starts_with (raw->mnemonic, prefixes[i]))
      return true;
  return false;
}

static void
note_vectors (const cs_insn *raw, struct instruction *instruction)
{
  static const struct
  {
    uint8_t vector, element;
  } sizes[] = { [ARM64_VAS_8B] = { 8, 1 }, [ARM64_VAS_16B] = { 16, 1 },
                [ARM64_VAS_4H] = { 8, 2 }, [ARM64_VAS_8H] = { 16, 2 },
                [ARM64_VAS_2S] = { 8, 4 }, [ARM64_VAS_4S] = { 16, 4 },
                [ARM64_VAS_2D] = { 16, 8 } };
  const cs_arm64 *detail = &raw->detail->arm64;
  if (instruction->loads || instruction->stores)
    instruction->vector_size = raw->op_str[0] == 'q'   ? 16
                               : raw->op_str[0] == 'd' ? 8
                                                       : 0;
  for (int i = 0; i < detail->op_count; i++)
    {
      size_t arrangement = detail->operands[i].vas;
      if (arrangement >= ARRAY_SIZE (sizes) || !sizes[arrangement].vector)
        continue;
      instruction->vector_size
          = MAX (instruction->vector_size, sizes[arrangement].vector);
      uint8_t element = sizes[arrangement].element;
      if (is_sizeless (raw))
        continue;
      if (instruction->element_size && element != instruction->element_size)
        {
          instruction->resizes_elements = true;
          element = MIN (element, instruction->element_size);
        }
      instruction->element_size = element;
    }
}

static void
aarch64_decode (struct decoder *decoder, struct code code,
                struct instruction *instruction, struct effect *effect)
{
  struct aarch64_decoder *arm = (struct aarch64_decoder *)decoder;
  uint32_t word = 0;
  instruction->size = MIN (code.size, INSTRUCTION_SIZE);
  memcpy (&word, code.bytes, instruction->size);
  word = le32toh (word);
  const struct pattern *pattern = patterns;
  while ((word & pattern->mask) != pattern->bits)
    pattern++;
  instruction->control = pattern->control;
  instruction->operation = pattern->operation;
  if (instruction_is_call (instruction))
    effect->written = CALL_CLOBBERED;
  if (word == NOP_ENCODING || word == 0)
    effect->kind = EFFECT_FILLER;
  if (!read_instruction (arm, code))
    return;

  const cs_arm64 *detail = &arm->raw->detail->arm64;
  if (instruction_is_direct (instruction))
    instruction->target = detail->operands[detail->op_count - 1].imm;
  instruction->operation = refine_operation (arm->raw, pattern->operation);
  note_accesses (arm->raw, instruction, effect);
  note_vectors (arm->raw, instruction);
  effect->sets_flags = detail->update_flags
                       || instruction_is_call (instruction)
                       || instruction->operation == OPERATION_COMPARE;
  describe_effect (arm->raw, effect);
}

static uint64_t
aarch64_relocate (const struct instruction *instruction,
                  const struct effect *effect, uint64_t field, uint64_t target)
{
  (void)field;
  if (instruction->target)
    return target;
  return target & (effect->is_page ? ~PAGE_OFFSET_MASK : PAGE_OFFSET_MASK);
}

static const char *
aarch64_format (struct decoder *decoder, struct code code, enum syntax syntax)
{
  struct aarch64_decoder *arm = (struct aarch64_decoder *)decoder;
  (void)syntax;
  if (!read_instruction (arm, code))
    return NULL;
  snprintf (arm->text, sizeof arm->text, "%s%s%s", arm->raw->mnemonic,
            *arm->raw->op_str ? " " : "", arm->raw->op_str);
  return arm->text;
}

static void
aarch64_deinit (struct decoder *decoder)
{
  struct aarch64_decoder *arm = (struct aarch64_decoder *)decoder;
  cs_free (arm->raw, 1);
  cs_close (&arm->capstone);
}

struct decoder *
aarch64_decoder_new (void)
{
  csh capstone;
  if (cs_open (CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, &capstone) != CS_ERR_OK)
    return NULL;
  cs_option (capstone, CS_OPT_DETAIL, CS_OPT_ON);
  struct aarch64_decoder *arm = XCNEW (struct aarch64_decoder);
  arm->base = (struct decoder){ .decode = aarch64_decode,
                                .relocate = aarch64_relocate,
                                .format = aarch64_format,
                                .deinit = aarch64_deinit };
  arm->capstone = capstone;
  arm->raw = cs_malloc (capstone);
  return &arm->base;
}
