/* The decoder for AArch64, on Capstone.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/machine/decoder.h"

#include "common/util/base.h"
#include "converter/binary/machine/operands-aarch64.h"

#include <capstone/capstone.h>
#include <sys/param.h>

#if CS_API_MAJOR >= 6
#define CAPSTONE_ARCHITECTURE CS_ARCH_AARCH64
#else
#define CAPSTONE_ARCHITECTURE CS_ARCH_ARM64
#endif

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

/* An instruction as Capstone prints it.  */
struct printed
{
  const char *mnemonic, *text;
  struct operands operands;
};

/* Whether the mnemonic of INSN is among NAMES, each of which has a space on
   either side.  */
static bool
is_among (const struct printed *insn, const char *names)
{
  size_t length = strlen (insn->mnemonic);
  for (const char *at = names; (at = strstr (at + 1, insn->mnemonic));)
    if (at[-1] == ' ' && at[length] == ' ')
      return true;
  return false;
}

static place
operand_place (const struct operand *operand)
{
  return operand->kind == OPERAND_REGISTER ? operand->reg : NO_PLACE;
}

/* Return the stack slot that OPERAND is, if any.  */
static place
slot_place (const struct operand *operand)
{
  return operand->kind == OPERAND_MEMORY && operand->reg == STACK_POINTER
                 && !operand->index
             ? SLOT_PLACE (operand->value)
             : NO_PLACE;
}

static uint64_t
immediate_of (const struct operand *operand)
{
  return operand->value << operand->shift % 64;
}

static void
describe_addition (const struct operand *base, const struct operand *addend,
                   struct effect *effect)
{
  effect->kind = EFFECT_SUM;
  effect->base = operand_place (base);
  if (addend->kind == OPERAND_IMMEDIATE)
    effect->constant = immediate_of (addend);
  else
    {
      effect->index = operand_place (addend);
      effect->shift = addend->shift;
      effect->is_signed = addend->is_signed;
    }
}

/* Describe a load of SIZE bytes from MEMORY.  */
static void
describe_load (const struct operand *memory, uint8_t size,
               struct effect *effect)
{
  if (size == 8 && slot_place (memory))
    {
      effect->kind = EFFECT_SUM;
      effect->base = slot_place (memory);
    }
  else if (memory->kind == OPERAND_MEMORY)
    {
      effect->kind = EFFECT_LOAD;
      effect->size = size;
      effect->base = memory->reg;
      effect->index = memory->index;
      effect->shift = memory->shift;
      effect->constant = memory->value;
    }
}

static void
describe_copy (const struct operand *source, struct effect *effect)
{
  effect->base = operand_place (source);
  effect->constant
      = source->kind == OPERAND_IMMEDIATE ? immediate_of (source) : 0;
  if (effect->base || source->kind == OPERAND_IMMEDIATE)
    effect->kind = EFFECT_SUM;
}

static void
describe_comparison (const struct operand *first, const struct operand *second,
                     struct effect *effect)
{
  effect->base = operand_place (first);
  effect->index = operand_place (second);
  if (second->kind == OPERAND_IMMEDIATE)
    {
      effect->kind = EFFECT_COMPARE;
      effect->constant = immediate_of (second);
    }
  else if (effect->base && effect->index && !second->shift)
    effect->kind = EFFECT_COMPARE_PLACES;
}

static void
describe_access (const struct printed *insn, struct effect *effect)
{
  const struct operand *first = insn->operands.each, *second = first + 1;
  effect->is_signed = is_among (insn, " ldrsw ");
  if (is_among (insn, " ldrb "))
    describe_load (second, 1, effect);
  else if (is_among (insn, " ldrh "))
    describe_load (second, 2, effect);
  else if (is_among (insn, " ldr ldrsw "))
    describe_load (second, first->is_narrow || effect->is_signed ? 4 : 8,
                   effect);
  else if (is_among (insn, " str "))
    {
      describe_copy (first, effect);
      effect->dest = slot_place (second);
    }
}

static void
describe_calculation (const struct printed *insn, struct effect *effect)
{
  const struct operand *first = insn->operands.each, *second = first + 1;
  const struct operand *third = first + 2;
  effect->is_page = is_among (insn, " adrp ");
  if (is_among (insn, " adr adrp mov movz uxtw "))
    {
      describe_copy (second, effect);
      /* Some releases print a 32-bit constant with a sign.  */
      if (first->is_narrow)
        effect->constant &= UINT32_MAX;
    }
  else if (is_among (insn, " add adds "))
    describe_addition (second, third, effect);
  else if (is_among (insn, " cmp "))
    describe_comparison (first, second, effect);
  else if (third->kind != OPERAND_IMMEDIATE)
    return;
  else if (is_among (insn, " and ands "))
    {
      effect->kind = EFFECT_MASK;
      effect->constant = third->value;
    }
  else if (is_among (insn, " sub subs ") && first->reg == second->reg)
    {
      effect->kind = EFFECT_STEP;
      effect->constant = -immediate_of (third);
    }
}

static void
describe_branch (const struct printed *insn, struct effect *effect)
{
  if (is_among (insn, " br blr "))
    describe_copy (insn->operands.each, effect);
  else if (is_among (insn, " b.hi b.ls "))
    effect->kind = EFFECT_RANGE_CHECK;
  else if (is_among (insn, " b.eq "))
    effect->kind = EFFECT_IF_EQUAL;
  else if (is_among (insn, " b.ne "))
    effect->kind = EFFECT_IF_UNEQUAL;
}

static struct comparand
comparand_of (const struct printed *insn)
{
  const struct operand *second = &insn->operands.each[1];
  const struct comparand zero = { COMPARAND_CONSTANT, 0 };
  bool is_constant = second->kind == OPERAND_IMMEDIATE;
  uint64_t constant = immediate_of (second);
  if (is_among (insn, " cbnz cbz "))
    return zero;
  if (is_among (insn, " tbnz tbz "))
    return (struct comparand){ COMPARAND_MASK, UINT64_C (1) << constant % 64 };
  if (is_among (insn, " tst "))
    return is_constant ? (struct comparand){ COMPARAND_MASK, constant } : zero;
  if (is_among (insn, " ands "))
    return second[1].kind == OPERAND_IMMEDIATE
               ? (struct comparand){ COMPARAND_MASK, second[1].value }
               : zero;
  if (is_among (insn, " cmn cmp ") && is_constant)
    return (struct comparand){ COMPARAND_CONSTANT, is_among (insn, " cmn ")
                                                       ? -constant
                                                       : constant };
  if (is_among (insn, " cmp fcmp fcmpe "))
    return (struct comparand){ COMPARAND_VARIABLE, 0 };
  return (struct comparand){
    is_among (insn, " adds subs ") ? COMPARAND_RESULT : COMPARAND_UNKNOWN, 0
  };
}

static enum compare_op
jump_condition (const struct printed *insn)
{
  static const char *const jumps[] = {
    [COMPARISON_EQ] = " b.eq cbz tbz ",   [COMPARISON_NE] = " b.ne cbnz tbnz ",
    [COMPARISON_LT] = " b.lo b.lt b.mi ", [COMPARISON_LE] = " b.le b.ls ",
    [COMPARISON_GT] = " b.gt b.hi ",      [COMPARISON_GE] = " b.ge b.hs b.pl "
  };
  for (enum compare_op op = COMPARISON_EQ; op <= COMPARISON_GE; op++)
    if (is_among (insn, jumps[op]))
      return op;
  return COMPARISON_UNKNOWN;
}

/* Tell apart what the patterns do not.  */
static enum operation
refine_operation (const struct printed *insn, enum operation operation)
{
  if (is_among (insn, " fdiv fsqrt sdiv udiv "))
    return OPERATION_DIVIDE;
  if (is_among (insn, " ccmn ccmp cmn cmp tst "))
    return OPERATION_COMPARE;
  if (is_among (insn, " fmov mov movk movn movz uxtw "))
    return OPERATION_MOVE;
  return (is_among (insn, " ldp stp ") && slot_place (&insn->operands.each[2])
              ? OPERATION_STACK
              : operation);
}

/* Note what INSN reads and writes.  Results come first.  */
static void
note_accesses (const struct printed *insn, struct instruction *instruction,
               struct effect *effect)
{
  const struct operand *operands = insn->operands.each;
  instruction->loads = starts_with (insn->mnemonic, "ld");
  instruction->stores = starts_with (insn->mnemonic, "st");
  if (instruction->control == CONTROL_NEXT && !instruction->stores
      && instruction->operation != OPERATION_COMPARE)
    {
      effect->dest = operand_place (&operands[0]);
      effect->written |= 1ULL << effect->dest;
      if (instruction->loads)
        effect->written |= 1ULL << operand_place (&operands[1]);
    }
  for (size_t i = 0; i < insn->operands.n; i++)
    if (operands[i].changes_base)
      {
        const struct operand *step = &operands[insn->operands.n - 1];
        effect->written |= 1ULL << operands[i].reg;
        effect->advanced = operands[i].reg;
        effect->advance
            = step->kind == OPERAND_REGISTER ? 0 : (int32_t)step->value;
      }
  effect->sets_flags
      = (instruction_is_call (instruction)
         || instruction->operation == OPERATION_COMPARE
         || starts_with (insn->mnemonic, "while")
         || is_among (insn, " adcs adds ands bics negs ngcs sbcs subs fccmp "
                            "fccmpe fcmp fcmpe ptest "));
}

/* Whether INSN serves for elements of any size, as logic and moves do.  */
static bool
is_sizeless (const struct printed *insn)
{
  static const char *const prefixes[]
      = { "and", "or",  "eor", "bi",  "bsl", "mov", "mvn", "not",
          "tb",  "ext", "ld1", "st1", "rev", "cnt", "dup" };
  for (size_t i = 0; i < ARRAY_SIZE (prefixes); i++)
    if (starts_with (insn->mnemonic, prefixes[i]))
      return true;
  return false;
}

static void
note_vectors (const struct printed *insn, struct instruction *instruction)
{
  if (instruction->loads || instruction->stores)
    instruction->vector_size = *insn->text == 'q'   ? 16
                               : *insn->text == 'd' ? 8
                                                    : 0;
  for (size_t i = 0; i < insn->operands.n; i++)
    {
      const struct operand *operand = &insn->operands.each[i];
      instruction->vector_size
          = MAX (instruction->vector_size, operand->vector_size);
      uint8_t element = operand->element_size;
      if (!element || is_sizeless (insn))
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
describe (const cs_insn *raw, struct instruction *instruction,
          struct effect *effect)
{
  struct printed insn = { .mnemonic = raw->mnemonic, .text = raw->op_str };
  operands_parse (&insn.operands, insn.text);
  if (instruction_is_direct (instruction) && insn.operands.n > 0)
    instruction->target = insn.operands.each[insn.operands.n - 1].value;
  instruction->operation = refine_operation (&insn, instruction->operation);
  note_accesses (&insn, instruction, effect);
  note_vectors (&insn, instruction);
  if (instruction->control == CONTROL_CONDITIONAL)
    effect->jumps_if = jump_condition (&insn);
  if (effect->sets_flags || effect->jumps_if)
    effect->comparand = comparand_of (&insn);
  if (instruction->loads || instruction->stores)
    describe_access (&insn, effect);
  else if (instruction->control == CONTROL_NEXT)
    describe_calculation (&insn, effect);
  else
    describe_branch (&insn, effect);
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
  if (read_instruction (arm, code))
    describe (arm->raw, instruction, effect);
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
  if (cs_open (CAPSTONE_ARCHITECTURE, CS_MODE_LITTLE_ENDIAN, &capstone)
      != CS_ERR_OK)
    return NULL;
  struct aarch64_decoder *arm = XCNEW (struct aarch64_decoder);
  arm->base = (struct decoder){ .decode = aarch64_decode,
                                .relocate = aarch64_relocate,
                                .format = aarch64_format,
                                .deinit = aarch64_deinit };
  arm->capstone = capstone;
  arm->raw = cs_malloc (capstone);
  return &arm->base;
}
