/* Executing x86-64 instructions on the copy of a thread.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/engine/cpu.h"

#include "converter/record/lookahead/engine/path-end.h"
#include "converter/record/lookahead/engine/pages.h"
#include "converter/record/lookahead/engine/x86-64/cache.h"
#include "converter/record/lookahead/engine/x86-64/state.h"
#include "converter/record/lookahead/engine/x86-64/strings.h"
#include "converter/record/lookahead/engine/x86-64/stub.h"
#include "converter/record/lookahead/engine/x86-64/vectors.h"

#include <cpuid.h>
#include <errno.h>
#include <sys/param.h>

#define EFLAGS_DIRECTION_BIT 10
#define EFLAGS_OVERFLOW_BIT 11

#define TICKS_PER_READING 1000

struct state state;

bool
cpu_init (void)
{
  unsigned unused, features;
  __cpuid (1, unused, unused, features, unused);
  errno = ENOTSUP;
  if (!(features & bit_OSXSAVE))
    return false;
  vectors_init ();
  return stubs_init ();
}

uint64_t
cpu_load (const struct cpu_registers *registers)
{
  const struct user_regs_struct *r = &registers->general;
  state = (struct state){
    .registers
    = { r->rax, r->rcx, r->rdx, r->rbx, r->rsp, r->rbp, r->rsi, r->rdi, r->r8,
        r->r9, r->r10, r->r11, r->r12, r->r13, r->r14,
        r->r15, [FS_BASE] = r->fs_base, [GS_BASE] = r->gs_base },
    .flags = (r->eflags & 0xff) << 8 | (r->eflags >> EFLAGS_OVERFLOW_BIT & 1),
    .backwards = r->eflags >> EFLAGS_DIRECTION_BIT & 1,
    .shadow_stack = registers->shadow_stack
  };
  vectors_start (registers->xsave);
  return r->rip;
}

/* The kernel preserves them all.  */
void
cpu_before_system_call (void)
{
}

static uint64_t
address_of (const struct cached_instruction *instruction)
{
  return operand_address (instruction, state.registers[instruction->index]);
}

static uint64_t
read_word (uint64_t address)
{
  uint64_t value;
  pages_read (address, &value, sizeof value);
  return value;
}

/* Return the one operand of INSTRUCTION, of 64 bits.  */
static uint64_t
value_of (const struct cached_instruction *instruction)
{
  return (instruction->access
              ? read_word (address_of (instruction))
              : state.registers[instruction->reg] + instruction->immediate);
}

static void
push (uint64_t value)
{
  state.registers[RSP] -= sizeof value;
  pages_write (state.registers[RSP], &value, sizeof value);
}

static uint64_t
pop (void)
{
  uint64_t value = read_word (state.registers[RSP]);
  state.registers[RSP] += sizeof value;
  return value;
}

static void
pop_operand (const struct cached_instruction *instruction)
{
  uint64_t value = pop ();
  if (instruction->access)
    pages_write (address_of (instruction), &value, sizeof value);
  else
    state.registers[instruction->reg] = value;
}

static void
move_shadow_stack (int64_t entries)
{
  if (state.shadow_stack)
    state.shadow_stack += entries * 8;
}

static void
run_stub (const struct cached_instruction *instruction)
{
  if (instruction->needs_vectors)
    vectors_load ();
  stub_run (instruction->stub);
}

/* Run INSTRUCTION, which accesses SIZE bytes at OFFSET from its operand's
   address.  The copy is aligned as they are, so it faults if they would.  */
static void
run_on_memory (const struct cached_instruction *instruction, int64_t offset,
               size_t size)
{
  static _Alignas(64) uint8_t joined[64 + XSAVE_SIZE];
  uint64_t address = address_of (instruction) + offset;
  bool is_split = size > page_room (address);
  uint8_t *copy = (is_split ? joined + address % 64
                            : pages_require (address, instruction->access));
  if (is_split)
    pages_read (address, copy, size);
  state.operand = (uint8_t *)((uintptr_t)copy - offset);
  run_stub (instruction);
  if (is_split && instruction->access & PROT_WRITE)
    pages_write (address, copy, size);
}

static void
run_on_bit_string (const struct cached_instruction *instruction)
{
  int size = instruction->size;
  int64_t bit = sign_extend (state.registers[instruction->reg], size);
  run_on_memory (instruction, (bit >> 3) & -size, size);
}

static void
run_xsave (const struct cached_instruction *instruction)
{
  if (!vectors_cover (state.registers[RDX] << 32
                      | (uint32_t)state.registers[RAX]))
    end_path (END_INSTRUCTION, instruction->mnemonic, 0);
  run_on_memory (instruction, 0, XSAVE_SIZE);
}

/* CONDITION is the low four bits of a conditional jump's opcode.  */
static bool
holds (int condition)
{
  bool overflow = state.flags & FLAG_OVERFLOW,
       carry = state.flags & FLAG_CARRY;
  bool zero = state.flags & FLAG_ZERO, sign = state.flags & FLAG_SIGN;
  bool less = sign != overflow;
  const bool tests[] = { overflow,     carry,      zero,
                         carry | zero, sign,       state.flags & FLAG_PARITY,
                         less,         less | zero };
  return tests[condition / 2] != condition % 2;
}

static void
branch (struct cpu_step *step, enum branch_kind kind, uint64_t target)
{
  step->taken = true;
  step->kind = kind;
  step->next = target;
}

static void
jump_if (bool taken, const struct cached_instruction *instruction,
         struct cpu_step *step)
{
  if (taken)
    branch (step, BRANCH_JUMP, value_of (instruction));
}

static void
read_clock (const struct cached_instruction *instruction,
            struct cpu_step *step)
{
  if (!step->flow || !step->flow->may_read_clock)
    end_path (END_INSTRUCTION, instruction->mnemonic, 0);
  /* Following is slow, so only the first reading of a path is the clock's.  */
  uint64_t ticks = state.last_ticks
      = (state.last_ticks ? state.last_ticks + TICKS_PER_READING
                          : __builtin_ia32_rdtsc ());
  state.registers[RAX] = (uint32_t)ticks;
  state.registers[RDX] = ticks >> 32;
  step->flow->reads_clock = true;
}

static struct span
span_between (uint64_t a, uint64_t b)
{
  return (struct span){ MIN (a, b), MAX (a, b) };
}

static void
run_string (const struct cached_instruction *instruction,
            struct cpu_step *step)
{
  uint64_t from = state.registers[RSI], to = state.registers[RDI];
  step->cost = string_execute (instruction);
  if (!step->flow)
    return;
  step->flow->source = span_between (from, state.registers[RSI]);
  if (instruction->operation == OP_MOVS || instruction->operation == OP_STOS)
    step->flow->destination = span_between (to, state.registers[RDI]);
}

static void
execute (const struct cached_instruction *instruction, struct cpu_step *step)
{
  uint64_t *registers = state.registers;
  switch ((enum execution_kind)instruction->operation)
    {
    case OP_UNFOLLOWED:
      end_path (END_INSTRUCTION, instruction->mnemonic, 0);
    case OP_SYSTEM_CALL:
      end_path (END_SYSTEM_CALL, registers[RAX], step->next);
    case OP_NOTHING:
      return;
    case OP_NATIVE:
      return run_stub (instruction);
    case OP_NATIVE_MEMORY:
      return run_on_memory (instruction, 0, instruction->size);
    case OP_BIT_STRING:
      return run_on_bit_string (instruction);
    case OP_XSAVE:
      return run_xsave (instruction);
    case OP_LEA:
      return set_register (instruction->reg, address_of (instruction),
                           instruction->size);
    case OP_PUSH:
      return push (value_of (instruction));
    case OP_POP:
      return pop_operand (instruction);
    case OP_LEAVE:
      registers[RSP] = registers[RBP];
      registers[RBP] = pop ();
      return;
    case OP_CALL:
      branch (step, BRANCH_CALL, value_of (instruction));
      move_shadow_stack (-1);
      return push (registers[RIP]);
    case OP_RETURN:
      branch (step, BRANCH_RETURN, pop ());
      registers[RSP] += (uint16_t)instruction->immediate;
      return move_shadow_stack (1);
    case OP_JUMP:
      return jump_if (true, instruction, step);
    case OP_JUMP_IF:
      return jump_if (holds (instruction->condition), instruction, step);
    case OP_JRCXZ:
      return jump_if (registers[RCX] == 0, instruction, step);
    case OP_LOOP:
      return jump_if (--registers[RCX] != 0, instruction, step);
    case OP_SET_DIRECTION:
      state.backwards = instruction->immediate;
      return;
    case OP_READ_CLOCK:
      return read_clock (instruction, step);
    case OP_READ_SHADOW_STACK:
      if (state.shadow_stack)
        set_register (instruction->reg, state.shadow_stack, instruction->size);
      return;
    case OP_POP_SHADOW_STACK:
      if (!state.shadow_stack)
        end_path (END_FAULT, 0, 0);
      return move_shadow_stack (registers[instruction->reg] & 0xff);
    case OP_MOVS:
    case OP_STOS:
    case OP_LODS:
    case OP_CMPS:
    case OP_SCAS:
      return run_string (instruction, step);
    case OP_GATHER:
      return vectors_gather (instruction);
    case OP_SCATTER:
      return vectors_scatter (instruction);
    }
}

static uint64_t
divisor_of (const struct cached_instruction *instruction)
{
  uint64_t value = state.registers[instruction->reg];
  if (instruction->access)
    pages_read (address_of (instruction), &value, instruction->size);
  return value & UINT64_MAX >> (64 - 8 * instruction->size);
}

/* Return what the role of INSTRUCTION asks for, before it is executed.  */
static uint64_t
operand_of (const struct cached_instruction *instruction)
{
  switch (instruction->role)
    {
    case ROLE_CONDITIONAL_JUMP:
      return value_of (instruction);
    case ROLE_CONDITIONAL_MOVE:
      return holds (instruction->condition);
    case ROLE_DIVISION:
      return divisor_of (instruction);
    default:
      return state.registers[RCX] * instruction->size;
    }
}

static void
describe_flow (const struct cached_instruction *instruction,
               struct data_flow *flow)
{
  uint64_t top = state.registers[RSP], address = address_of (instruction);
  const struct span operand = { address, address + instruction->size };
  if (instruction->operation == OP_NOTHING)
    return;
  flow->hides_data = instruction->hides_data;
  if (instruction->operation == OP_LEAVE)
    top = state.registers[RBP];
  if (instruction->loads)
    flow->source = operand;
  else if (instruction->operation == OP_POP
           || instruction->operation == OP_LEAVE)
    flow->source = (struct span){ top, top + sizeof top };
  if (instruction->access & PROT_WRITE)
    {
      flow->destination = operand;
      flow->stores_to_stack = instruction->base == RSP;
    }
  else if (instruction->operation == OP_PUSH
           || instruction->operation == OP_CALL)
    {
      flow->destination = (struct span){ top - sizeof top, top };
      flow->stores_to_stack = true;
    }
}

uint64_t
cpu_third_argument (void)
{
  return state.registers[RDX];
}

void
cpu_step (struct cpu_step *step)
{
  const struct cached_instruction *instruction
      = instruction_at (step->address);
  step->length = instruction->length;
  step->cost = instruction->cost;
  step->latency = instruction->latency;
  step->next = state.registers[RIP] = step->address + instruction->length;
  step->reads = instruction->reads;
  step->writes = instruction->writes;
  step->has_choice = instruction->has_choice;
  step->loads = instruction->loads;
  if (instruction->access && instruction->operation != OP_NOTHING
      && instruction->base != RSP && instruction->base != RIP)
    step->data = address_of (instruction);
  if (step->flow)
    describe_flow (instruction, step->flow);
  step->role = instruction->role;
  if (step->role != ROLE_NONE)
    step->operand = operand_of (instruction);
  execute (instruction, step);
  if (step->taken && instruction->base == RIP)
    step->slot = address_of (instruction);
}
