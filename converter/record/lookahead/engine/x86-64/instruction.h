/* An x86-64 instruction, decoded for following.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_X86_64_INSTRUCTION_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_X86_64_INSTRUCTION_H

#include <stdbool.h>
#include <stdint.h>

/* Registers by their encoding.  The others serve in addresses.  */
enum
{
  RAX,
  RCX,
  RDX,
  RBX,
  RSP,
  RBP,
  RSI,
  RDI,
  N_GENERAL = 16,
  ZERO = N_GENERAL,
  RIP,
  FS_BASE,
  GS_BASE,
  N_REGISTERS
};

enum execution_kind
{
  OP_UNFOLLOWED,
  OP_SYSTEM_CALL,
  OP_NOTHING,

  /* These run in a stub.  */
  OP_NATIVE,
  OP_NATIVE_MEMORY,
  OP_BIT_STRING, /* BT and its kin, where REG moves the address.  */
  OP_XSAVE,      /* Or XRSTOR.  */

  OP_LEA,
  OP_PUSH,
  OP_POP,
  OP_LEAVE,
  OP_CALL,
  OP_RETURN,
  OP_JUMP,
  OP_JUMP_IF,
  OP_JRCXZ,
  OP_LOOP,
  OP_SET_DIRECTION,
  OP_READ_CLOCK,
  OP_READ_SHADOW_STACK,
  OP_POP_SHADOW_STACK,
  OP_MOVS,
  OP_STOS,
  OP_LODS,
  OP_CMPS,
  OP_SCAS,
  OP_GATHER,
  OP_SCATTER
};

enum repeat
{
  REPEAT_NOT,
  REPEAT_WHILE_EQUAL, /* Or always, if nothing is compared.  */
  REPEAT_WHILE_UNEQUAL
};

/* The vector registers of a gather or a scatter.  */
struct lanes
{
  uint8_t count, data, index, index_size;
  uint8_t mask;
  bool has_opmask; /* MASK is one of k1 to k7, not a vector.  */
};

/* The stack pointer is never waited for, so the flags take its place.  */
#define FLAGS_BIT (1u << RSP)

#define CODE_WORDS 2

/* Nothing here depends on the instruction's address.  */
struct cached_instruction
{
  uint64_t code[CODE_WORDS]; /* It, and what follows.  */
  union
  {
    void (*stub) (void);
    struct lanes lanes;
  };
  int64_t displacement;
  int32_t immediate;
  uint16_t mnemonic;
  uint16_t successor; /* In the cache, the one that last came next.  */
  /* A bit for each general register, then the vectors; and FLAGS_BIT.  */
  uint32_t reads, writes;
  uint16_t size; /* Of the operand in memory, or of one element.  */
  uint8_t operation, length, cost, latency;
  uint8_t access; /* To memory, as PROT_READ and PROT_WRITE; or 0.  */
  uint8_t segment, base, index, scale;
  bool short_address : 1; /* It has 32 bits.  */
  bool needs_vectors : 1, loads : 1, has_choice : 1, hides_data : 1;
  /* Unless it is in memory, the operand is REG plus IMMEDIATE.  */
  uint8_t reg;
  uint8_t condition, repeat;
  uint8_t role; /* An enum step_role.  */
};

/* Fill in INSTRUCTION from its code.  */
void instruction_decode (struct cached_instruction *instruction);

#endif
