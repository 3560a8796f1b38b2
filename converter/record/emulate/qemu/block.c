/* Instructions that QEMU runs as one.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/emulate/qemu/block.h"

#include "common/util/base.h"

/* Besides falling through, QEMU goes back to the last instruction to repeat a
   string operation or a system call, or because it crosses a page.  */
static void
set_straight_range (struct translated_block *block)
{
  bool falls_through = (block->transfer == TRANSFER_NONE
                        || block->transfer == TRANSFER_CONDITIONAL);
  block->straight_start
      = block->transfer == TRANSFER_NONE ? block->start : block->last;
  block->straight_size = (block->last - block->straight_start + 1
                          + (falls_through ? block->last_size : 0));
}

struct translated_block *
translated_block_new (const struct qemu_plugin_tb *tb,
                      const struct guest_target *target,
                      const unsigned char *last_code, size_t size)
{
  struct translated_block *block = xcalloc (1, sizeof *block);
  block->start = qemu_plugin_insn_vaddr (qemu_plugin_tb_get_insn (tb, 0));
  block->last = qemu_plugin_insn_vaddr (last_instruction_of (tb));
  block->last_size = qemu_plugin_insn_size (last_instruction_of (tb));
  block->n_instructions = qemu_plugin_tb_n_insns (tb);
  block->transfer = target->classify (last_code, size);
  set_straight_range (block);
  return block;
}
