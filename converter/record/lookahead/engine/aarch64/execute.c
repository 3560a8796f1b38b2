/* Executing AArch64 instructions on the copy of a thread.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/engine/cpu.h"

#include "converter/record/lookahead/engine/aarch64/cache.h"
#include "converter/record/lookahead/engine/aarch64/stub.h"
#include "converter/record/lookahead/engine/aarch64/vectors.h"
#include "converter/record/lookahead/engine/pages.h"
#include "converter/record/lookahead/engine/path-end.h"

#define FLAGS_MASK 0xf0000000
#define SVE_CLASS 2

static uint64_t state[N_REGISTERS];

/* Whether the thread's vectors of SVE are as long as ours.  */
static bool follows_sve;

/* A jump through a global offset table takes ADRP, a load, and a branch. These
   are the registers that hold the last such page, and what was in SLOT.  */
static uint32_t page_set, target_set;
static uint64_t slot;

bool
cpu_init (void)
{
  vectors_init ();
  return stubs_init ();
}

uint64_t
cpu_load (const struct cpu_registers *registers)
{
  for (int reg = 0; reg <= LR; reg++)
    state[reg] = registers->general.regs[reg];
  state[SP] = registers->general.sp;
  state[FLAGS] = registers->general.pstate & FLAGS_MASK;
  state[THREAD_POINTER] = registers->thread_pointer;
  follows_sve = (int)registers->vectors.size == vector_size ();
  page_set = target_set = 0;
  vectors_start (&registers->vectors);
  return registers->general.pc;
}

static void
set_register (int reg, uint64_t value)
{
  if (reg != ZERO)
    state[reg] = value;
}

static uint64_t
index_of (const struct cached_instruction *instruction)
{
  uint64_t index = state[instruction->index];
  if (instruction->extension == EXTEND_UNSIGNED_WORD)
    index = (uint32_t)index;
  else if (instruction->extension == EXTEND_SIGNED_WORD)
    index = (int32_t)index;
  return index << instruction->shift;
}

/* The top byte of an address is ignored.  */
static uint64_t
address_of (const struct cached_instruction *instruction)
{
  return (
      (state[instruction->base] + index_of (instruction) + instruction->offset)
      & UINT64_MAX >> 8);
}

static void
run_stub (const struct cached_instruction *instruction)
{
  if (instruction->uses_vectors)
    vectors_load ();
  instruction->stub (state);
}

/* Narrow the bytes from *START to *END to those between the first and the last
   element that the predicate of INSTRUCTION selects.  */
static void
skip_inactive (const struct cached_instruction *instruction, size_t *start,
               size_t *end)
{
  const uint8_t *bits
      = vectors_predicate ((int)field (instruction->code, 10, 3));
  size_t size = instruction->element_size;
  *start = *end = 0;
  for (size_t at = 0, bit = 0; at < instruction->size;
       at += size, bit += 1U << instruction->element_shift)
    if (bits[bit / 8] >> bit % 8 & 1)
      {
        *start = *end ? *start : at;
        *end = at + size;
      }
}

/* Run INSTRUCTION with a base that leads it to the copy of its operand.  That
   is aligned as the original is, so it faults if that would.  */
static void
run_on_memory (const struct cached_instruction *instruction)
{
  static _Alignas(64) uint8_t joined[64 + 4 * MAX_VECTOR_SIZE];
  size_t start = 0, end = instruction->size;
  if (instruction->element_size)
    skip_inactive (instruction, &start, &end);
  uint64_t address = address_of (instruction) + start;
  size_t size = end - start;
  bool is_split = size == 0 || size > page_room (address);
  uint8_t *copy = (is_split ? joined + address % 64
                            : pages_require (address, instruction->access));
  if (is_split)
    pages_read (address, copy, size);

  /* A literal's stub has no offset.  */
  uint64_t base = ((uintptr_t)copy - start - index_of (instruction)
                   - (instruction->base == PC ? 0 : instruction->offset));
  state[OPERAND] = base;
  run_stub (instruction);
  state[instruction->base] += state[OPERAND] - base;
  if (is_split && instruction->access & PROT_WRITE)
    pages_write (address, copy, size);
}

static void
zero_block (uint64_t address)
{
  uint64_t id;
  __asm__("mrs %0, dczid_el0" : "=r"(id));
  uint64_t size = 4U << field (id, 0, 4);
  uint8_t *copy = pages_require (address & -size, PROT_WRITE);
  __asm__ volatile("dc zva, %0" : : "r"(copy) : "memory");
}

static bool
holds (uint32_t condition)
{
  uint32_t flags = state[FLAGS];
  bool negative = field (flags, 31, 1), zero = field (flags, 30, 1);
  bool carry = field (flags, 29, 1), overflow = field (flags, 28, 1);
  bool is_no_less = negative == overflow;
  const bool tests[]
      = { zero,           carry,      negative,           overflow,
          carry && !zero, is_no_less, is_no_less && !zero };
  return condition >= 14 || tests[condition / 2] != condition % 2;
}

/* Return the register that CODE names from the bit LOW on, with the width that
   its top bit gives.  */
static uint64_t
sized_value (uint32_t code, int low)
{
  uint64_t value = state[general_register (code, low)];
  return field (code, 31, 1) ? value : (uint32_t)value;
}

static bool
tested_bit (uint32_t code)
{
  uint32_t bit = field (code, 31, 1) * 32 + field (code, 19, 5);
  return sized_value (code, 0) >> bit & 1;
}

static void
branch (const struct cached_instruction *instruction, struct cpu_step *step,
        enum branch_kind kind)
{
  bool is_indirect = instruction->base != PC;
  step->taken = true;
  step->kind = kind;
  step->next = strip_signature (address_of (instruction));
  step->has_choice |= is_indirect && kind != BRANCH_RETURN;
  if (instruction->reads & target_set && is_indirect)
    step->slot = slot;
}

static void
jump_if (bool taken, const struct cached_instruction *instruction,
         struct cpu_step *step)
{
  step->has_choice = true;
  step->role = ROLE_CONDITIONAL_JUMP;
  step->operand = address_of (instruction);
  if (taken)
    branch (instruction, step, BRANCH_JUMP);
}

static void
execute (const struct cached_instruction *instruction, struct cpu_step *step)
{
  uint32_t code = instruction->code;
  switch ((enum execution_kind)instruction->operation)
    {
    case OP_UNFOLLOWED:
      end_path (END_INSTRUCTION, code, 0);
    case OP_SYSTEM_CALL:
      end_path (END_SYSTEM_CALL, state[SYSTEM_CALL_REGISTER], step->next);
    case OP_NOTHING:
      return;
    case OP_NATIVE:
      return run_stub (instruction);
    case OP_NATIVE_MEMORY:
      return run_on_memory (instruction);
    case OP_DIVIDE:
      step->role = ROLE_DIVISION;
      step->operand = sized_value (code, 16);
      return run_stub (instruction);
    case OP_SELECT:
      step->role = ROLE_CONDITIONAL_MOVE;
      step->operand = holds (field (code, 12, 4));
      return run_stub (instruction);
    case OP_STORE_EXCLUSIVE:
      run_on_memory (instruction);
      return set_register (general_register (code, 16), 0);
    case OP_ZERO_BLOCK:
      return zero_block (address_of (instruction));
    case OP_ADDRESS:
      return set_register (general_register (code, 0),
                           address_of (instruction));
    case OP_READ_THREAD_POINTER:
      return set_register (general_register (code, 0), state[THREAD_POINTER]);
    case OP_WRITE_THREAD_POINTER:
      return set_register (THREAD_POINTER, state[instruction->base]);
    case OP_STRIP:
      return set_register (instruction->base,
                           strip_signature (state[instruction->base]));
    case OP_JUMP:
      return branch (instruction, step, BRANCH_JUMP);
    case OP_CALL:
      branch (instruction, step, BRANCH_CALL);
      return set_register (LR, step->address + INSTRUCTION_SIZE);
    case OP_RETURN:
      return branch (instruction, step, BRANCH_RETURN);
    case OP_JUMP_IF:
      return jump_if (holds (field (code, 0, 4)), instruction, step);
    case OP_JUMP_IF_ZERO:
      return jump_if ((sized_value (code, 0) != 0) == field (code, 24, 1),
                      instruction, step);
    case OP_JUMP_IF_BIT:
      return jump_if (tested_bit (code) == field (code, 24, 1), instruction,
                      step);
    }
}

/* Note where INSTRUCTION's operand in memory is, if it has one.  */
static void
note_operand (const struct cached_instruction *instruction,
              struct cpu_step *step)
{
  bool is_global = instruction->base < SP && page_set >> instruction->base & 1;
  target_set &= ~instruction->writes;
  page_set = (instruction->base == PC_PAGE ? instruction->writes
                                           : page_set & ~instruction->writes);
  step->loads = instruction->access & PROT_READ;
  if (step->loads && is_global)
    {
      target_set = instruction->writes;
      slot = address_of (instruction);
    }
  else if (instruction->access && instruction->base < SP && !is_global)
    step->data = address_of (instruction);
}

uint64_t
cpu_third_argument (void)
{
  return state[2];
}

void
cpu_step (struct cpu_step *step)
{
  const struct cached_instruction *instruction
      = instruction_at (step->address);
  if (!follows_sve && field (instruction->code, 25, 4) == SVE_CLASS)
    end_path (END_INSTRUCTION, instruction->code, 0);
  state[PC] = step->address;
  state[PC_PAGE] = step->address & -ADRP_PAGE_SIZE;
  step->length = INSTRUCTION_SIZE;
  step->next = step->address + INSTRUCTION_SIZE;
  step->cost = instruction->cost;
  step->latency = instruction->latency;
  step->reads = instruction->reads;
  step->writes = instruction->writes;
  note_operand (instruction, step);
  execute (instruction, step);
}
