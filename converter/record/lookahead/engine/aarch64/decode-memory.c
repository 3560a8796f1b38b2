/* Which bytes the loads and stores of AArch64 access.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/engine/aarch64/instruction.h"
#include "converter/record/lookahead/engine/cost.h"

#include <sys/mman.h>

#define LOAD_BIT 22
#define VECTOR_BIT 26

static uint32_t
accesses (struct cached_instruction *instruction, uint32_t code, int size,
          int access)
{
  instruction->base = field (code, 5, 5);
  instruction->size = size;
  instruction->access = access;
  instruction->uses_vectors = field (code, VECTOR_BIT, 1);
  return code;
}

/* Describe a load or a store of the general registers DATA, or of vectors.  */
static uint32_t
transfers (struct cached_instruction *instruction, uint32_t code, int size,
           bool loads, uint32_t data)
{
  if (!field (code, VECTOR_BIT, 1))
    *(loads ? &instruction->writes : &instruction->reads) |= data & ~FLAGS_BIT;
  return accesses (instruction, code, size, loads ? PROT_READ : PROT_WRITE);
}

static int
single_shift (uint32_t code)
{
  return (field (code, VECTOR_BIT, 1) && field (code, 23, 1)
              ? 4
              : (int)field (code, 30, 2));
}

static uint32_t
single (struct cached_instruction *instruction, uint32_t code)
{
  bool loads = field (code, LOAD_BIT, field (code, VECTOR_BIT, 1) ? 1 : 2);
  return transfers (instruction, code, 1 << single_shift (code), loads,
                    1U << field (code, 0, 5));
}

static uint32_t
scaled (struct cached_instruction *instruction, uint32_t code)
{
  instruction->offset = field (code, 10, 12) << single_shift (code);
  return single (instruction, code);
}

static uint32_t
unscaled (struct cached_instruction *instruction, uint32_t code)
{
  bool is_post_indexed = field (code, 10, 2) == 1;
  instruction->offset = is_post_indexed ? 0 : signed_field (code, 12, 9);
  return single (instruction, code);
}

static uint32_t
indexed (struct cached_instruction *instruction, uint32_t code)
{
  instruction->index = general_register (code, 16);
  instruction->extension = field (code, 13, 3);
  instruction->shift = field (code, 12, 1) ? single_shift (code) : 0;
  return single (instruction, code);
}

/* Run the load of the same type that takes a base.  */
static uint32_t
literal (struct cached_instruction *instruction, uint32_t code)
{
  static const uint32_t loads[2][4]
      = { { 0xb9400000, 0xf9400000, 0xb9800000 },
          { 0xbd400000, 0xfd400000, 0x3dc00000 } };
  uint32_t load = loads[field (code, VECTOR_BIT, 1)][field (code, 30, 2)];
  load = single (instruction, load | field (code, 0, 5));
  instruction->base = PC;
  instruction->offset = signed_field (code, 5, 19) * INSTRUCTION_SIZE;
  return load;
}

static uint32_t
pair_of (struct cached_instruction *instruction, uint32_t code, int size)
{
  return transfers (instruction, code, 2 * size, field (code, LOAD_BIT, 1),
                    1U << field (code, 0, 5) | 1U << field (code, 10, 5));
}

static uint32_t
pair (struct cached_instruction *instruction, uint32_t code)
{
  int size = 4 << (field (code, VECTOR_BIT, 1) ? field (code, 30, 2)
                                               : field (code, 31, 1));
  bool is_post_indexed = field (code, 23, 2) == 1;
  instruction->offset
      = is_post_indexed ? 0 : signed_field (code, 15, 7) * size;
  return pair_of (instruction, code, size);
}

static uint32_t
ordered (struct cached_instruction *instruction, uint32_t code)
{
  return transfers (instruction, code, 1 << field (code, 30, 2),
                    field (code, LOAD_BIT, 1), 1U << field (code, 0, 5));
}

/* An exclusive store fails only if something comes between it and its load,
   so a plain one runs in its place.  */
static uint32_t
exclusive (struct cached_instruction *instruction, uint32_t code)
{
  const uint32_t stlr = 0x089ffc00, stp = 0x29000000;
  bool is_pair = field (code, 21, 1);
  if (is_pair)
    pair_of (instruction, code, 4 << field (code, 30, 1));
  else
    ordered (instruction, code);
  if (field (code, LOAD_BIT, 1))
    return code;
  return (is_pair ? stp | field (code, 30, 1) << 31 | field (code, 0, 15)
                  : stlr | field (code, 30, 2) << 30 | field (code, 0, 10));
}

static uint32_t
acquire (struct cached_instruction *instruction, uint32_t code)
{
  return accesses (instruction, code, 1 << field (code, 30, 2), PROT_READ);
}

static uint32_t
atomic (struct cached_instruction *instruction, uint32_t code)
{
  return accesses (instruction, code, 1 << field (code, 30, 2),
                   PROT_READ | PROT_WRITE);
}

static uint32_t
atomic_pair (struct cached_instruction *instruction, uint32_t code)
{
  return accesses (instruction, code, 8 << field (code, 30, 1),
                   PROT_READ | PROT_WRITE);
}

static uint32_t
structures (struct cached_instruction *instruction, uint32_t code)
{
  static const uint8_t n_vectors[16] = { 4, 0, 4, 0, 3, 0, 3, 1, 2, 0, 2 };
  return transfers (instruction, code,
                    n_vectors[field (code, 12, 4)] * 8 << field (code, 30, 1),
                    field (code, LOAD_BIT, 1), 0);
}

static uint32_t
structure (struct cached_instruction *instruction, uint32_t code)
{
  uint32_t n_elements = field (code, 13, 1) * 2 + field (code, 21, 1) + 1;
  uint32_t shift = field (code, 14, 2);
  shift = (shift == 3   ? field (code, 10, 2)
           : shift == 2 ? 2 + field (code, 10, 1)
                        : shift);
  return transfers (instruction, code, (int)(n_elements << shift),
                    field (code, LOAD_BIT, 1), 0);
}

const struct form memory_forms[]
    = { { 0xbfa07c00, 0x08207c00, OP_NATIVE_MEMORY, RD | RN | RM | PAIRS,
          RM | PAIRS, COST_ATOMIC, atomic_pair }, /* casp */
        { 0x3fa07c00, 0x08a07c00, OP_NATIVE_MEMORY, RD | RN | RM, RM,
          COST_ATOMIC, atomic }, /* cas */
        { 0x3fc00000, 0x08000000, OP_STORE_EXCLUSIVE, RN, RM, COST_ATOMIC,
          exclusive },
        { 0x3fc00000, 0x08400000, OP_NATIVE_MEMORY, RN, 0, 1, exclusive },
        { 0x3fa00000, 0x08800000, OP_NATIVE_MEMORY, RN, 0, 1, ordered },
        { 0x3f200c00, 0x19000000, OP_NATIVE_MEMORY, RN, 0, 1,
          unscaled },                                          /* ldapur */
        { 0xff000000, 0xd8000000, OP_NOTHING, 0, 0, 1, NULL }, /* prfm */
        { 0x3b000000, 0x18000000, OP_NATIVE_MEMORY, 0, 0, 1, literal },
        { 0xfe400000, 0x68000000, OP_UNFOLLOWED, 0, 0, 0, NULL }, /* stgp */
        { 0xfa000000, 0xe8000000, OP_UNFOLLOWED, 0, 0, 0, NULL },
        { 0x3a000000, 0x28000000, OP_NATIVE_MEMORY, RN, 0, 1, pair },
        { 0x3ffffc00, 0x38bfc000, OP_NATIVE_MEMORY, RN, RD, 1,
          acquire }, /* ldapr */
        { 0x3f208c00, 0x38200000, OP_NATIVE_MEMORY, RN | RM, RD, COST_ATOMIC,
          atomic }, /* ldadd */
        { 0x3f20fc00, 0x38208000, OP_NATIVE_MEMORY, RN | RM, RD, COST_ATOMIC,
          atomic },                                            /* swp */
        { 0xffc00000, 0xf9800000, OP_NOTHING, 0, 0, 1, NULL }, /* prfm */
        { 0xffe00c00, 0xf8800000, OP_NOTHING, 0, 0, 1, NULL },
        { 0xffe00c00, 0xf8a00800, OP_NOTHING, 0, 0, 1, NULL },
        { 0x3b000000, 0x39000000, OP_NATIVE_MEMORY, RN, 0, 1, scaled },
        { 0x3b200000, 0x38000000, OP_NATIVE_MEMORY, RN, 0, 1, unscaled },
        { 0x3b200c00, 0x38200800, OP_NATIVE_MEMORY, RN | RM, 0, 1, indexed },
        { 0xbf200000, 0x0c000000, OP_NATIVE_MEMORY, RN, 0, 1, structures },
        { 0xbf000000, 0x0d000000, OP_NATIVE_MEMORY, RN, 0, 1, structure },
        { 0 } };
