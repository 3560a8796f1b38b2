/* Instructions that QEMU runs as one.  Only the last can be a branch.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_EMULATE_QEMU_BLOCK_H
#define AFDO_RECORD_EMULATE_QEMU_BLOCK_H

#include "converter/record/emulate/qemu/api.h"
#include "converter/record/emulate/qemu/target.h"

struct translated_block
{
  uint64_t start, last;
  /* Going on to an address in this range is not a taken branch.  */
  uint64_t straight_start;
  uint32_t straight_size;
  uint16_t n_instructions;
  uint8_t last_size, transfer;
};

/* Describe TB.  The result is never freed: any thread may refer to it.  SIZE
   bytes of its last instruction, perhaps none, can be read at LAST_CODE.  */
struct translated_block *
translated_block_new (const struct qemu_plugin_tb *tb,
                      const struct guest_target *target,
                      const unsigned char *last_code, size_t size);

static inline struct qemu_plugin_insn *
last_instruction_of (const struct qemu_plugin_tb *tb)
{
  return qemu_plugin_tb_get_insn (tb, qemu_plugin_tb_n_insns (tb) - 1);
}

static inline bool
is_taken (const struct translated_block *from,
          const struct translated_block *to)
{
  return to->start - from->straight_start >= from->straight_size;
}

#endif
