/* Running one instruction natively, on the copied registers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/engine/x86-64/stub.h"

#include "converter/record/lookahead/engine/x86-64/state.h"

#include <string.h>
#include <sys/mman.h>

#define MAX_STUB_SIZE 512

enum
{
  MOV_STORE = 0x89,
  MOV_LOAD = 0x8b
};

static _Alignas(4096) uint8_t arena[8 << 20];
static uint8_t *next = arena;

bool
stubs_init (void)
{
  return mprotect (arena, sizeof arena, PROT_READ | PROT_WRITE | PROT_EXEC)
         == 0;
}

bool
stubs_are_full (void)
{
  return arena + sizeof arena - next < MAX_STUB_SIZE;
}

void
stubs_discard (void)
{
  next = arena;
}

static void
emit (const void *bytes, size_t size)
{
  next = mempcpy (next, bytes, size);
}

/* Move between REG and the 8 bytes at FIELD.  */
static void
emit_move (int opcode, int reg, const void *field)
{
  emit ((uint8_t[]){ reg < 8 ? 0x48 : 0x4c, opcode, (reg & 7) << 3 | 5 }, 3);
  int32_t distance = (intptr_t)field - (intptr_t)(next + sizeof distance);
  emit (&distance, sizeof distance);
}

static void
emit_moves (int opcode, unsigned registers)
{
  for (int reg = 0; reg < N_GENERAL; reg++)
    if (registers >> reg & 1)
      emit_move (opcode, reg, &state.registers[reg]);
}

/* Return a register R such that neither R nor R + 8 is among REGISTERS, and
   that can be a base with no SIB byte or displacement.  No instruction uses
   enough registers to leave none.  */
static int
choose_base (unsigned registers)
{
  unsigned taken = registers | registers >> 8 | 1 << RSP | 1 << RBP;
  return __builtin_ctz (~taken);
}

static bool
is_address_prefix (uint8_t byte)
{
  return byte == 0x64 || byte == 0x65 || byte == 0x67;
}

/* Emit DECODED with state.operand as its address.  Only the ModRM byte and
   what follows it change, so this serves every encoding.  A prefix may add 8
   to the base, so both registers get the address.  */
static void
emit_redirected (const ZydisDecodedInstruction *decoded, const uint8_t *code,
                 int base)
{
  emit_move (MOV_LOAD, base, &state.operand);
  emit_move (MOV_LOAD, base + 8, &state.operand);
  /* A DS prefix means nothing, and keeps the others in their places.  */
  size_t modrm = decoded->raw.modrm.offset;
  for (size_t i = 0; i < modrm; i++)
    *next++ = (i < decoded->raw.prefix_count && is_address_prefix (code[i])
                   ? 0x3e
                   : code[i]);
  *next++ = (code[modrm] & 0x38) | base;
  size_t rest = (modrm + 1 + !!(decoded->attributes & ZYDIS_ATTRIB_HAS_SIB)
                 + decoded->raw.disp.size / 8);
  emit (code + rest, decoded->length - rest);
}

stub_function *
stub_make (const ZydisDecodedInstruction *decoded, const uint8_t *code,
           unsigned registers, bool has_memory)
{
  uint8_t *start = next;
  bool uses_flags = decoded->attributes & ZYDIS_ATTRIB_CPUFLAG_ACCESS;
  bool uses_stack = registers >> RSP & 1;
  if (uses_flags)
    {
      emit_move (MOV_LOAD, RAX, &state.flags);
      emit ("\x04\x7f\x9e", 3); /* add $127, %al; sahf */
    }
  if (uses_stack)
    emit_move (MOV_STORE, RSP, &state.own_stack);
  emit_moves (MOV_LOAD, registers);

  if (has_memory)
    emit_redirected (decoded, code, choose_base (registers));
  else
    emit (code, decoded->length);

  emit_moves (MOV_STORE, registers);
  if (uses_stack)
    emit_move (MOV_LOAD, RSP, &state.own_stack);
  if (uses_flags)
    {
      emit ("\x9f\x0f\x90\xc0", 4); /* lahf; seto %al */
      emit_move (MOV_STORE, RAX, &state.flags);
    }
  emit ("\xc3", 1); /* ret */
  return (stub_function *)start;
}
