/* The decoder for x86-64, on Zydis.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/machine/decoder.h"

#include "common/util/base.h"

#include <Zydis/Zydis.h>
#include <sys/param.h>

/* rax, rcx, rdx, rsi, rdi and r8 to r11, as bits of register places.  */
#define CALL_CLOBBERED (0xfc7ULL << REGISTER_PLACE (0))

struct x86_decoder
{
  struct decoder base;
  ZydisDecoder zydis;
  ZydisDecodedInstruction raw;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
  uint64_t end; /* The address after RAW.  */
  char text[256];
};

static bool
read_instruction (struct x86_decoder *x86, struct code code)
{
  if (ZYAN_FAILED (ZydisDecoderDecodeFull (&x86->zydis, code.bytes, code.size,
                                           &x86->raw, x86->operands)))
    return false;
  x86->end = code.address + x86->raw.length;
  return true;
}

static enum control
control_of (const struct x86_decoder *x86)
{
  bool direct = x86->operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
  switch (x86->raw.mnemonic)
    {
    case ZYDIS_MNEMONIC_JMP:
      return direct ? CONTROL_JUMP : CONTROL_INDIRECT_JUMP;
    case ZYDIS_MNEMONIC_CALL:
      return direct ? CONTROL_CALL : CONTROL_INDIRECT_CALL;
    case ZYDIS_MNEMONIC_HLT:
    case ZYDIS_MNEMONIC_INT3:
    case ZYDIS_MNEMONIC_UD0:
    case ZYDIS_MNEMONIC_UD1:
    case ZYDIS_MNEMONIC_UD2:
      return CONTROL_TRAP;
    default:
      break;
    }
  if (x86->raw.meta.category == ZYDIS_CATEGORY_COND_BR && direct)
    return CONTROL_CONDITIONAL;
  return x86->raw.meta.category == ZYDIS_CATEGORY_RET
                 || x86->raw.meta.category == ZYDIS_CATEGORY_SYSRET
             ? CONTROL_RETURN
             : CONTROL_NEXT;
}

static bool
is_slow (const ZydisDecodedInstruction *raw, bool stores)
{
  if (raw->attributes
      & (ZYDIS_ATTRIB_HAS_LOCK | ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE
         | ZYDIS_ATTRIB_HAS_REPNE))
    return true;
  switch (raw->mnemonic)
    {
    case ZYDIS_MNEMONIC_XCHG:
      return stores;
    case ZYDIS_MNEMONIC_CPUID:
    case ZYDIS_MNEMONIC_LFENCE:
    case ZYDIS_MNEMONIC_MFENCE:
    case ZYDIS_MNEMONIC_PAUSE:
    case ZYDIS_MNEMONIC_RDRAND:
    case ZYDIS_MNEMONIC_RDSEED:
    case ZYDIS_MNEMONIC_SYSCALL:
    case ZYDIS_MNEMONIC_INT:
      return true;
    default:
      return raw->meta.category == ZYDIS_CATEGORY_SYSTEM;
    }
}

/* Classify arithmetic, of which there are too many mnemonics to list.  */
static enum operation
arithmetic_of (const struct x86_decoder *x86)
{
  const char *name = ZydisMnemonicGetString (x86->raw.mnemonic);
  if (strstr (name, "div") || strstr (name, "sqrt"))
    return OPERATION_DIVIDE;
  enum operation operation = OPERATION_INTEGER;
  for (int i = 0; i < x86->raw.operand_count; i++)
    {
      const ZydisDecodedOperand *operand = &x86->operands[i];
      if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER)
        continue;
      if (operand->element_type >= ZYDIS_ELEMENT_TYPE_FLOAT16
          && operand->element_type <= ZYDIS_ELEMENT_TYPE_FLOAT80)
        return operand->element_count > 1 ? OPERATION_VECTOR : OPERATION_FLOAT;
      if (operand->size > 64)
        operation = OPERATION_VECTOR;
    }
  return operation == OPERATION_INTEGER && strstr (name, "mul")
             ? OPERATION_MULTIPLY
             : operation;
}

static enum operation
operation_of (const struct x86_decoder *x86,
              const struct instruction *instruction)
{
  if (instruction->control != CONTROL_NEXT)
    return OPERATION_CONTROL;
  if (is_slow (&x86->raw, instruction->stores))
    return OPERATION_SLOW;
  switch (x86->raw.mnemonic)
    {
    case ZYDIS_MNEMONIC_NOP:
    case ZYDIS_MNEMONIC_ENDBR64:
      return OPERATION_NOP;
    case ZYDIS_MNEMONIC_CMP:
    case ZYDIS_MNEMONIC_TEST:
      return OPERATION_COMPARE;
    case ZYDIS_MNEMONIC_PUSH:
    case ZYDIS_MNEMONIC_POP:
    case ZYDIS_MNEMONIC_LEAVE:
      return OPERATION_STACK;
    default:
      return x86->raw.meta.category == ZYDIS_CATEGORY_DATAXFER
                 ? OPERATION_MOVE
                 : arithmetic_of (x86);
    }
}

/* Return the bytes that a LETTER of an integer mnemonic stands for, or 0.  */
static uint8_t
size_of_letter (char letter)
{
  static const char letters[] = "bwdq";
  const char *found = strchr (letters, letter);
  return found ? 1 << (found - letters) : 0;
}

static bool
contains_any (const char *name, const char *const *parts)
{
  while (*parts && !strstr (name, *parts))
    parts++;
  return *parts;
}

/* Zydis gives many integer operands a type that is not theirs, so go by the
   mnemonic NAME.  Moves, shuffles and logic serve for elements of any size. */
static void
note_elements (const char *name, struct instruction *instruction)
{
  static const char *const resizing[]
      = { "punpck", "pack", "pmovzx", "pmovsx", "pmadd", "psad", NULL };
  static const char *const sizeless[] = { "mov",  "and",   "or",        "shuf",
                                          "perm", "blend", "broadcast", "ins",
                                          "extr", "test",  "unpck",     "ldq",
                                          "udq",  "align", "ternlog",   NULL };
  size_t length = strlen (name);
  uint8_t last = size_of_letter (name[length - 1]);
  if (contains_any (name, resizing))
    {
      instruction->resizes_elements = true;
      instruction->element_size
          = ends_with (name, "qdq")
                ? 0
                : MIN (last, size_of_letter (name[length - 2]));
    }
  else if (strstr (name, "cvt"))
    {
      instruction->resizes_elements = true;
      instruction->element_size
          = strstr (name, "ps") || strstr (name, "dq") ? 4 : 8;
    }
  else if (!contains_any (name, sizeless))
    instruction->element_size = ends_with (name, "ps")   ? 4
                                : ends_with (name, "pd") ? 8
                                                         : last;
}

static bool
is_scalar_float (const char *name)
{
  return name[name[0] == 'v'] != 'p'
         && (ends_with (name, "ss") || ends_with (name, "sd")
             || ends_with (name, "2si"));
}

static void
note_vectors (const struct x86_decoder *x86, struct instruction *instruction)
{
  unsigned register_bits = 0, memory_bits = 0;
  for (int i = 0; i < x86->raw.operand_count_visible; i++)
    {
      const ZydisDecodedOperand *operand = &x86->operands[i];
      if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
        memory_bits = operand->size;
      else if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER
               && operand->reg.value >= ZYDIS_REGISTER_XMM0
               && operand->reg.value <= ZYDIS_REGISTER_ZMM31)
        register_bits = MAX (register_bits, operand->size);
    }
  const char *name = ZydisMnemonicGetString (x86->raw.mnemonic);
  if (!register_bits || is_scalar_float (name))
    return;
  instruction->vector_size = (memory_bits ? memory_bits : register_bits) / 8;
  note_elements (name, instruction);
}

static bool
can_fuse (const struct x86_decoder *x86, const struct instruction *instruction)
{
  switch (x86->raw.mnemonic)
    {
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_AND:
    case ZYDIS_MNEMONIC_CMP:
    case ZYDIS_MNEMONIC_DEC:
    case ZYDIS_MNEMONIC_INC:
    case ZYDIS_MNEMONIC_SUB:
    case ZYDIS_MNEMONIC_TEST:
      return !instruction->stores
             && !(instruction->loads
                  && x86->operands[1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE);
    default:
      return false;
    }
}

static place
register_place (ZydisRegister reg)
{
  reg = ZydisRegisterGetLargestEnclosing (ZYDIS_MACHINE_MODE_LONG_64, reg);
  return reg >= ZYDIS_REGISTER_RAX && reg <= ZYDIS_REGISTER_R15
             ? REGISTER_PLACE (reg - ZYDIS_REGISTER_RAX)
             : NO_PLACE;
}

/* Return the register or the stack slot that OPERAND is, if any.  */
static place
operand_place (const ZydisDecodedOperand *operand)
{
  if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
    return register_place (operand->reg.value);
  if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY || operand->size != 64
      || operand->mem.index != ZYDIS_REGISTER_NONE)
    return NO_PLACE;
  int64_t offset = operand->mem.disp.value;
  return (operand->mem.base == ZYDIS_REGISTER_RSP && offset >= 0)
                 || (operand->mem.base == ZYDIS_REGISTER_RBP && offset < 0)
             ? SLOT_PLACE (offset)
             : NO_PLACE;
}

static void
describe_address (const struct x86_decoder *x86,
                  const ZydisDecodedOperandMem *memory, struct effect *effect)
{
  effect->base = register_place (memory->base);
  effect->index = register_place (memory->index);
  effect->shift = memory->scale ? __builtin_ctz (memory->scale) : 0;
  effect->constant = memory->disp.value;
  if (memory->base == ZYDIS_REGISTER_RIP)
    effect->constant += x86->end;
}

/* Describe the value of OPERAND.  */
static void
describe_value (const struct x86_decoder *x86,
                const ZydisDecodedOperand *operand, struct effect *effect)
{
  effect->kind = EFFECT_SUM;
  if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
    effect->constant = operand->imm.value.u;
  else if (operand_place (operand))
    effect->base = operand_place (operand);
  else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
    {
      describe_address (x86, &operand->mem, effect);
      effect->kind = EFFECT_LOAD;
      effect->size = operand->size / 8;
    }
  else
    effect->kind = EFFECT_OTHER;
}

/* Return the register that OPERAND is, if it has at least 32 bits.  */
static place
whole_register (const ZydisDecodedOperand *operand)
{
  return operand->type == ZYDIS_OPERAND_TYPE_REGISTER && operand->size >= 32
             ? register_place (operand->reg.value)
             : NO_PLACE;
}

/* Return the value of IMMEDIATE, in the width of OPERAND.  */
static uint64_t
immediate_for (const ZydisDecodedOperand *operand,
               const ZydisDecodedOperand *immediate)
{
  return immediate->imm.value.u & (-1ULL >> (64 - operand->size));
}

static void
describe_comparison (const ZydisDecodedOperand *first,
                     const ZydisDecodedOperand *second, struct effect *effect)
{
  effect->base = whole_register (first);
  effect->index = whole_register (second);
  if (second->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
    {
      effect->kind = EFFECT_COMPARE;
      effect->constant = immediate_for (first, second);
    }
  else if (effect->base && effect->index)
    effect->kind = EFFECT_COMPARE_PLACES;
}

static void
describe_step (const ZydisDecodedOperand *operand, uint64_t step,
               struct effect *effect)
{
  effect->dest = whole_register (operand);
  effect->kind = effect->dest ? EFFECT_STEP : EFFECT_OTHER;
  effect->constant = step;
}

static void
describe_effect (const struct x86_decoder *x86, struct effect *effect)
{
  const ZydisDecodedOperand *first = &x86->operands[0], *second = first + 1;
  switch (x86->raw.mnemonic)
    {
    case ZYDIS_MNEMONIC_CDQE:
    case ZYDIS_MNEMONIC_MOVSX:
    case ZYDIS_MNEMONIC_MOVSXD:
      effect->is_signed = true;
      __attribute__ ((fallthrough));
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVZX:
      effect->dest = operand_place (first);
      describe_value (x86, second, effect);
      break;
    case ZYDIS_MNEMONIC_LEA:
      effect->kind = EFFECT_SUM;
      effect->dest = operand_place (first);
      describe_address (x86, &second->mem, effect);
      break;
    case ZYDIS_MNEMONIC_ADD:
      describe_value (x86, second, effect);
      if (effect->kind != EFFECT_SUM)
        effect->kind = EFFECT_OTHER;
      effect->dest = effect->index = operand_place (first);
      break;
    case ZYDIS_MNEMONIC_CALL:
      effect->written |= CALL_CLOBBERED;
      __attribute__ ((fallthrough));
    case ZYDIS_MNEMONIC_JMP:
      if (first->type != ZYDIS_OPERAND_TYPE_IMMEDIATE)
        describe_value (x86, first, effect);
      break;
    case ZYDIS_MNEMONIC_AND:
      if (second->type != ZYDIS_OPERAND_TYPE_IMMEDIATE)
        break;
      effect->kind = EFFECT_MASK;
      effect->constant = immediate_for (first, second);
      break;
    case ZYDIS_MNEMONIC_CMP:
      describe_comparison (first, second, effect);
      break;
    case ZYDIS_MNEMONIC_SUB:
      if (second->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        describe_step (first, -second->imm.value.u, effect);
      break;
    case ZYDIS_MNEMONIC_INC:
      describe_step (first, 1, effect);
      break;
    case ZYDIS_MNEMONIC_DEC:
      describe_step (first, -1, effect);
      break;
    case ZYDIS_MNEMONIC_XOR:
      if (whole_register (first)
          && whole_register (first) == whole_register (second))
        {
          effect->kind = EFFECT_CLEAR;
          effect->dest = whole_register (first);
        }
      break;
    case ZYDIS_MNEMONIC_JZ:
      effect->kind = EFFECT_IF_EQUAL;
      break;
    case ZYDIS_MNEMONIC_JNZ:
      effect->kind = EFFECT_IF_UNEQUAL;
      break;
    case ZYDIS_MNEMONIC_JBE:
    case ZYDIS_MNEMONIC_JNBE:
      effect->kind = EFFECT_RANGE_CHECK;
      break;
    case ZYDIS_MNEMONIC_INT3:
    case ZYDIS_MNEMONIC_NOP:
      effect->kind = EFFECT_FILLER;
      break;
    default:
      break;
    }
}

static struct comparand
comparand_of (const struct x86_decoder *x86)
{
  const ZydisDecodedOperand *first = &x86->operands[0], *second = first + 1;
  const struct comparand zero = { COMPARAND_CONSTANT, 0 };
  bool is_constant = second->type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
  switch (x86->raw.mnemonic)
    {
    case ZYDIS_MNEMONIC_CMP:
      return (struct comparand){ is_constant ? COMPARAND_CONSTANT
                                             : COMPARAND_VARIABLE,
                                 is_constant ? second->imm.value.u : 0 };
    case ZYDIS_MNEMONIC_AND:
    case ZYDIS_MNEMONIC_TEST:
      return is_constant ? (struct comparand){ COMPARAND_MASK,
                                               immediate_for (first, second) }
                         : zero;
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_DEC:
    case ZYDIS_MNEMONIC_INC:
    case ZYDIS_MNEMONIC_OR:
    case ZYDIS_MNEMONIC_SAR:
    case ZYDIS_MNEMONIC_SHR:
    case ZYDIS_MNEMONIC_SUB:
      return (struct comparand){ COMPARAND_RESULT, 0 };
    default:
      return (struct comparand){
        strstr (ZydisMnemonicGetString (x86->raw.mnemonic), "comi")
            ? COMPARAND_VARIABLE
            : COMPARAND_UNKNOWN,
        0
      };
    }
}

static enum compare_op
jump_condition (ZydisMnemonic mnemonic)
{
  switch (mnemonic)
    {
    case ZYDIS_MNEMONIC_JZ:
      return COMPARISON_EQ;
    case ZYDIS_MNEMONIC_JNZ:
      return COMPARISON_NE;
    case ZYDIS_MNEMONIC_JB:
    case ZYDIS_MNEMONIC_JL:
    case ZYDIS_MNEMONIC_JS:
      return COMPARISON_LT;
    case ZYDIS_MNEMONIC_JBE:
    case ZYDIS_MNEMONIC_JLE:
      return COMPARISON_LE;
    case ZYDIS_MNEMONIC_JNBE:
    case ZYDIS_MNEMONIC_JNLE:
      return COMPARISON_GT;
    case ZYDIS_MNEMONIC_JNB:
    case ZYDIS_MNEMONIC_JNL:
    case ZYDIS_MNEMONIC_JNS:
      return COMPARISON_GE;
    default:
      return COMPARISON_UNKNOWN;
    }
}

/* Note what the operands read and write.  The return address of a call or a
   return is not counted as data.  */
static void
note_accesses (const struct x86_decoder *x86, struct instruction *instruction,
               struct effect *effect)
{
  int count = instruction->control == CONTROL_NEXT
                  ? x86->raw.operand_count
                  : x86->raw.operand_count_visible;
  for (int i = 0; i < count; i++)
    {
      const ZydisDecodedOperand *operand = &x86->operands[i];
      bool writes = operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
      if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER && writes)
        effect->written |= 1ULL << register_place (operand->reg.value);
      if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY
          && operand->mem.type != ZYDIS_MEMOP_TYPE_AGEN)
        {
          instruction->stores |= writes;
          if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ)
            instruction->loads = true;
        }
    }
}

static void
x86_decode (struct decoder *decoder, struct code code,
            struct instruction *instruction, struct effect *effect)
{
  struct x86_decoder *x86 = (struct x86_decoder *)decoder;
  if (!read_instruction (x86, code))
    {
      instruction->size = 1;
      instruction->operation = OPERATION_INTEGER;
      return;
    }
  instruction->size = x86->raw.length;
  instruction->control = control_of (x86);
  if (instruction_is_direct (instruction))
    instruction->target = x86->end + x86->operands[0].imm.value.u;
  if (x86->raw.mnemonic != ZYDIS_MNEMONIC_NOP)
    note_accesses (x86, instruction, effect);
  instruction->operation = operation_of (x86, instruction);
  note_vectors (x86, instruction);
  instruction->fuses = can_fuse (x86, instruction);
  const ZydisAccessedFlags *flags = x86->raw.cpu_flags;
  ZydisAccessedFlagsMask set
      = flags->modified | flags->set_0 | flags->set_1 | flags->undefined;
  effect->sets_flags
      = instruction_is_call (instruction) || set & ZYDIS_CPUFLAG_ZF;
  effect->sets_carry = set & ZYDIS_CPUFLAG_CF;
  if (effect->sets_flags)
    effect->comparand = comparand_of (x86);
  effect->jumps_if = jump_condition (x86->raw.mnemonic);
  describe_effect (x86, effect);
}

static uint64_t
x86_relocate (const struct instruction *instruction,
              const struct effect *effect, uint64_t field, uint64_t target)
{
  /* A displacement counts from the end of the instruction, which is thus where
     a missing one points.  */
  uint64_t end = instruction->address + instruction->size;
  bool is_relative = instruction->target || effect->constant == end;
  return is_relative ? target + (end - field) : target;
}

/* Add the star that AT&T syntax puts before the operand of an indirect jump or
   call, where Zydis has left it out.  */
static void
add_star (struct x86_decoder *x86)
{
  enum control control = control_of (x86);
  char *space = strrchr (x86->text, ' ');
  if ((control == CONTROL_INDIRECT_JUMP || control == CONTROL_INDIRECT_CALL)
      && space && space[1] != '*')
    {
      memmove (space + 2, space + 1, strlen (space));
      space[1] = '*';
    }
}

static const char *
x86_format (struct decoder *decoder, struct code code, enum syntax syntax)
{
  struct x86_decoder *x86 = (struct x86_decoder *)decoder;
  if (!read_instruction (x86, code))
    return NULL;
  ZydisFormatter formatter;
  ZydisFormatterInit (&formatter, syntax == SYNTAX_INTEL
                                      ? ZYDIS_FORMATTER_STYLE_INTEL
                                      : ZYDIS_FORMATTER_STYLE_ATT);
  formatter.hex_uppercase = false;
  formatter.addr_padding_absolute = ZYDIS_PADDING_DISABLED;
  formatter.disp_padding = formatter.imm_padding = ZYDIS_PADDING_DISABLED;
  formatter.force_relative_riprel = true;
  /* Zydis would show the unused register field of a long no-op.  */
  if (x86->raw.mnemonic == ZYDIS_MNEMONIC_NOP
      && x86->raw.operand_count_visible > 1)
    x86->raw.operand_count_visible = 1;
  /* One byte stays free for the star.  */
  if (ZYAN_FAILED (ZydisFormatterFormatInstruction (
          &formatter, &x86->raw, x86->operands, x86->raw.operand_count_visible,
          x86->text, sizeof x86->text - 1, code.address, NULL)))
    return NULL;
  if (syntax == SYNTAX_ATT)
    add_star (x86);
  return x86->text;
}

struct decoder *
x86_decoder_new (void)
{
  struct x86_decoder *x86 = XCNEW (struct x86_decoder);
  x86->base = (struct decoder){ .decode = x86_decode,
                                .relocate = x86_relocate,
                                .format = x86_format };
  ZydisDecoderInit (&x86->zydis, ZYDIS_MACHINE_MODE_LONG_64,
                    ZYDIS_STACK_WIDTH_64);
  return &x86->base;
}
