/* An AArch64 instruction, decoded for following.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_AARCH64_INSTRUCTION_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_AARCH64_INSTRUCTION_H

#include "converter/record/lookahead/aarch64/encoding.h"
#include "converter/record/lookahead/engine/aarch64/state.h"

#include <stdbool.h>

enum execution_kind
{
  OP_UNFOLLOWED,
  OP_SYSTEM_CALL,
  OP_NOTHING,
  /* These have stubs.  */
  OP_NATIVE,
  OP_NATIVE_MEMORY,
  OP_DIVIDE,
  OP_SELECT,
  OP_STORE_EXCLUSIVE,
  /* These are interpreted.  */
  OP_ZERO_BLOCK,
  OP_ADDRESS,
  OP_READ_THREAD_POINTER,
  OP_WRITE_THREAD_POINTER,
  OP_STRIP,
  OP_JUMP,
  OP_CALL,
  OP_RETURN,
  OP_JUMP_IF,
  OP_JUMP_IF_ZERO,
  OP_JUMP_IF_BIT
};

/* Among the fields that name the registers in use: the flags.  */
#define NZCV (PAIRS << 1)

/* How an index is extended, as encoded.  */
enum
{
  EXTEND_UNSIGNED_WORD = 2,
  EXTEND_NONE = 3,
  EXTEND_SIGNED_WORD = 6
};

#define ADRP_PAGE_SIZE 4096

/* An operand in memory, or the target of a branch, is at the sum of BASE,
   OFFSET and INDEX, which is extended and shifted.  */
struct cached_instruction
{
  uint32_t code;
  uint32_t reads, writes;
  uint8_t operation, cost, latency;
  bool uses_vectors;
  uint8_t base, index, extension, shift;
  uint8_t access; /* PROT_READ and the like.  */
  uint16_t size;
  /* If a predicate selects the elements that are accessed: their size in
     memory, and the logarithm of that in a vector.  */
  uint8_t element_size, element_shift;
  int64_t offset;
  stub_function *stub;
};

/* Return the register that CODE names from the bit LOW on, where that cannot
   be the stack pointer.  */
static inline int
general_register (uint32_t code, int low)
{
  return field (code, low, 5) == SP ? ZERO : (int)field (code, low, 5);
}

/* A family of encodings.  */
struct form
{
  uint32_t mask, value;
  uint8_t operation, reads, writes, cost;
  /* Fill in what is particular to the family, and return the code to run.  */
  uint32_t (*decode) (struct cached_instruction *, uint32_t code);
};

/* The first that matches counts.  Each list ends with one that always does. */
extern const struct form memory_forms[], scalable_memory_forms[];

/* Fill in INSTRUCTION from CODE.  */
void instruction_decode (struct cached_instruction *instruction,
                         uint32_t code);

#endif
