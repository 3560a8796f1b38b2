/* Which bytes the contiguous loads and stores of SVE access.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* First-fault loads are left out, since the processor may stop them short. */

#include "converter/record/lookahead/engine/aarch64/instruction.h"
#include "converter/record/lookahead/engine/aarch64/vectors.h"

#include <sys/mman.h>

#define STORE_BIT 30
#define QUADWORD 16

static uint32_t
accesses (struct cached_instruction *instruction, uint32_t code, int size,
          int64_t offset)
{
  instruction->base = field (code, 5, 5);
  instruction->size = size;
  instruction->offset = offset * size;
  instruction->access = field (code, STORE_BIT, 1) ? PROT_WRITE : PROT_READ;
  instruction->uses_vectors = true;
  return code;
}

/* Describe an access to BYTES of each of N vectors.  The shifts give the size
   of an element in memory, and in a vector.  */
static uint32_t
elements (struct cached_instruction *instruction, uint32_t code, int bytes,
          int n, int memory_shift, int vector_shift)
{
  bool has_index = !field (code, 13, 1) || field (code, 13, 3) == 3;
  if (has_index)
    instruction->index = general_register (code, 16);
  if (memory_shift > vector_shift)
    instruction->operation = OP_UNFOLLOWED;
  instruction->shift = memory_shift;
  instruction->element_size = n << memory_shift;
  instruction->element_shift = vector_shift;
  return accesses (instruction, code,
                   (bytes >> vector_shift) * instruction->element_size,
                   has_index ? 0 : signed_field (code, 16, 4));
}

/* A load that extends with the sign has both sizes inverted.  */
static uint32_t
load (struct cached_instruction *instruction, uint32_t code)
{
  uint32_t high = field (code, 23, 2), low = field (code, 21, 2);
  uint32_t invert = high > low ? 3 : 0;
  return elements (instruction, code, vector_size (), 1, (int)(high ^ invert),
                   (int)(low ^ invert));
}

static uint32_t
store (struct cached_instruction *instruction, uint32_t code)
{
  return elements (instruction, code, vector_size (), 1,
                   (int)field (code, 23, 2), (int)field (code, 21, 2));
}

static uint32_t
structures (struct cached_instruction *instruction, uint32_t code)
{
  int shift = (int)field (code, 23, 2);
  return elements (instruction, code, vector_size (),
                   (int)field (code, 21, 2) + 1, shift, shift);
}

static uint32_t
quadword (struct cached_instruction *instruction, uint32_t code)
{
  int shift = (int)field (code, 23, 2);
  return elements (instruction, code, QUADWORD, 1, shift, shift);
}

static uint32_t
broadcast (struct cached_instruction *instruction, uint32_t code)
{
  uint32_t high = field (code, 23, 2), low = field (code, 13, 2);
  return accesses (instruction, code, 1 << (high > low ? high ^ 3 : high),
                   field (code, 16, 6));
}

static uint32_t
whole (struct cached_instruction *instruction, uint32_t code)
{
  return accesses (instruction, code,
                   field (code, 14, 1) ? vector_size () : vector_size () / 8,
                   signed_field (code, 16, 6) * 8 + field (code, 10, 3));
}

const struct form scalable_memory_forms[] = {
  { 0xffc0a000, 0x85800000, OP_NATIVE_MEMORY, RN, 0, 1, whole },
  { 0xffc0a000, 0xe5800000, OP_NATIVE_MEMORY, RN, 0, 1, whole },
  { 0xffc08010, 0x85c00000, OP_NOTHING, 0, 0, 1, NULL }, /* prfb */
  { 0xfe60e010, 0x8400c000, OP_NOTHING, 0, 0, 1, NULL },
  { 0xfe408000, 0x84408000, OP_NATIVE_MEMORY, RN, 0, 1, broadcast },
  { 0xfe70e000, 0xa4002000, OP_NATIVE_MEMORY, RN, 0, 1, quadword },
  { 0xfe60e000, 0xa4000000, OP_NATIVE_MEMORY, RN | RM, 0, 1, quadword },
  { 0xfe10e000, 0xa400a000, OP_NATIVE_MEMORY, RN, 0, 1, load },
  { 0xfe00e000, 0xa4004000, OP_NATIVE_MEMORY, RN | RM, 0, 1, load },
  { 0xfe10e000, 0xa400e000, OP_NATIVE_MEMORY, RN, 0, 1, structures },
  { 0xfe00e000, 0xa400c000, OP_NATIVE_MEMORY, RN | RM, 0, 1, structures },
  { 0xfe10e000, 0xe400e000, OP_NATIVE_MEMORY, RN, 0, 1, store },
  { 0xfe00e000, 0xe4004000, OP_NATIVE_MEMORY, RN | RM, 0, 1, store },
  { 0xfe10e000, 0xe410e000, OP_NATIVE_MEMORY, RN, 0, 1, structures },
  { 0xfe00e000, 0xe4006000, OP_NATIVE_MEMORY, RN | RM, 0, 1, structures },
  { 0 }
};
