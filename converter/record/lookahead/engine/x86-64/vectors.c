/* The copy of a thread's x87, SSE, AVX and AVX-512 registers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/engine/x86-64/vectors.h"

#include "converter/record/lookahead/engine/path-end.h"
#include "converter/record/lookahead/engine/pages.h"
#include "converter/record/lookahead/engine/x86-64/state.h"

#include <cpuid.h>

#define VECTOR_SIZE 64
#define XMM_OFFSET 160
#define HEADER_OFFSET 512

enum component
{
  SSE = 1,
  YMM_HIGH = 2,
  OPMASK = 5,
  ZMM_HIGH = 6,
  ZMM_16_TO_31 = 7,
  N_COMPONENTS
};

static _Alignas(64) uint8_t area[XSAVE_SIZE];
static bool is_loaded;
static uint64_t enabled; /* The components that the kernel has turned on.  */
static uint32_t offsets[N_COMPONENTS] = { [SSE] = XMM_OFFSET };

void
vectors_init (void)
{
  uint32_t low, high, unused;
  __asm__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  enabled = (uint64_t)high << 32 | low;
  for (int i = YMM_HIGH; i < N_COMPONENTS; i++)
    __cpuid_count (0xd, i, unused, offsets[i], unused, unused);
}

/* Return the set of components that are not in their initial state.  */
static unaligned_word *
components_in_use (void)
{
  return (unaligned_word *)(area + HEADER_OFFSET);
}

void
vectors_start (const uint8_t *xsave)
{
  copy_bytes (area, xsave, sizeof area);
  *components_in_use () &= XSAVE_COMPONENTS;
  is_loaded = false;
}

void
vectors_load (void)
{
  if (!is_loaded)
    __asm__ volatile("xrstor64 %0"
                     :
                     : "m"(area), "a"(XSAVE_COMPONENTS), "d"(0));
  is_loaded = true;
}

void
vectors_save (void)
{
  if (is_loaded)
    __asm__ volatile("xsave64 %0"
                     : "+m"(area)
                     : "a"(XSAVE_COMPONENTS), "d"(0));
  is_loaded = false;
}

bool
vectors_cover (uint64_t requested)
{
  /* The components of MPX lie among ours, and glibc asks for one.  */
  return (requested & enabled) >> N_COMPONENTS == 0;
}

/* Return the place in the save area of byte OFFSET of COMPONENT, which may
   then be written; or null if the processor lacks it.  */
static uint8_t *
component_byte (enum component component, int offset)
{
  if (!(enabled >> component & 1))
    return NULL;
  *components_in_use () |= 1u << component;
  return area + offsets[component] + offset;
}

/* Likewise for byte OFFSET of the vector register REG.  */
static uint8_t *
vector_byte (int reg, int offset)
{
  if (reg >= 16)
    return component_byte (ZMM_16_TO_31, (reg - 16) * 64 + offset);
  if (offset >= 32)
    return component_byte (ZMM_HIGH, reg * 32 + offset - 32);
  return component_byte (offset < 16 ? SSE : YMM_HIGH, reg * 16 + offset % 16);
}

static void
clear_vector_from (int reg, int offset)
{
  for (uint8_t *byte; offset < VECTOR_SIZE; offset++)
    if ((byte = vector_byte (reg, offset)))
      *byte = 0;
}

static unaligned_word *
opmask (int reg)
{
  return (unaligned_word *)component_byte (OPMASK, reg * 8);
}

static bool
is_active (const struct cached_instruction *instruction, int lane)
{
  const struct lanes *lanes = &instruction->lanes;
  return (lanes->has_opmask
              ? *opmask (lanes->mask) >> lane & 1
              : *vector_byte (lanes->mask, (lane + 1) * instruction->size - 1)
                    >> 7);
}

static uint64_t
lane_address (const struct cached_instruction *instruction, int lane)
{
  int size = instruction->lanes.index_size;
  uint64_t index = 0;
  copy_bytes (&index, vector_byte (instruction->lanes.index, lane * size),
              size);
  return operand_address (instruction, sign_extend (index, size));
}

/* Load or store the active lanes in order, and clear the mask.  */
static void
move_lanes (const struct cached_instruction *instruction, bool stores)
{
  const struct lanes *lanes = &instruction->lanes;
  if (!(enabled >> (lanes->has_opmask ? OPMASK : YMM_HIGH) & 1))
    end_path (END_FAULT, 0, 0);
  /* Loading and saving fills in the components that are in their initial
     state.  */
  vectors_load ();
  vectors_save ();
  for (int lane = 0; lane < lanes->count; lane++)
    if (is_active (instruction, lane))
      {
        uint64_t address = lane_address (instruction, lane);
        uint8_t *data = vector_byte (lanes->data, lane * instruction->size);
        if (stores)
          pages_write (address, data, instruction->size);
        else
          pages_read (address, data, instruction->size);
      }
  if (lanes->has_opmask)
    *opmask (lanes->mask) = 0;
  else
    clear_vector_from (lanes->mask, 0);
}

void
vectors_gather (const struct cached_instruction *instruction)
{
  move_lanes (instruction, false);
  clear_vector_from (instruction->lanes.data,
                     instruction->lanes.count * instruction->size);
}

void
vectors_scatter (const struct cached_instruction *instruction)
{
  move_lanes (instruction, true);
}
