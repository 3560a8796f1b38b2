/* Sampling the kernel of a whole emulated machine.  User code is passed over,
   so a return to it looks like a jump to the kernel's next entry.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/emulate/qemu/kernel.h"

#include "common/util/base.h"
#include "converter/input/address-space.h"
#include "converter/record/emulate/qemu/block.h"
#include "converter/record/emulate/qemu/channel.h"
#include "converter/record/emulate/qemu/history.h"

#include <pthread.h>
#include <sys/param.h>

#define MAX_PROCESSORS 4096

/* How many pages are remembered as sent.  */
#define SENT_PAGES 4093

struct processor
{
  const struct translated_block *block; /* The one that ran last.  */
  struct branch_history history;
  uint64_t instructions;
};

static const struct guest_target *target;
static uint64_t period, seed;
static struct processor processors[MAX_PROCESSORS];

static pthread_mutex_t pages_lock = PTHREAD_MUTEX_INITIALIZER;
static struct code_page_record *sent[SENT_PAGES];

static void
enter_block (unsigned cpu, void *data)
{
  const struct translated_block *block = data;
  struct processor *processor = &processors[cpu % MAX_PROCESSORS];
  const struct translated_block *previous = processor->block;
  processor->block = block;
  processor->instructions += block->n_instructions;
  if (!previous)
    {
      branch_history_start (&processor->history, period, seed + cpu);
      return;
    }
  bool taken = is_taken (previous, block);
  /* An instruction that QEMU goes back to has been counted.  */
  processor->instructions -= !taken && block->start == previous->last;
  if (branch_history_add (&processor->history, previous->last, block->start,
                          taken))
    branch_history_sample (
        &processor->history,
        (struct sample_source){ 0, cpu, PERF_RECORD_MISC_KERNEL, false });
}

/* Send the page that has ADDRESS, for which QEMU has the byte at CODE, if it
   is new or has changed.  */
static void
send_page (uint64_t address, const unsigned char *code)
{
  uint64_t offset = address % CODE_PAGE_SIZE;
  pthread_mutex_lock (&pages_lock);
  struct code_page_record **slot
      = &sent[address / CODE_PAGE_SIZE % SENT_PAGES];
  struct code_page_record *page = *slot;
  if (!page)
    page = *slot = xcalloc (1, sizeof *page);
  if (page->address != address - offset
      || memcmp (page->bytes, code - offset, CODE_PAGE_SIZE) != 0)
    {
      page->header
          = (struct perf_event_header){ RECORD_CODE_PAGE, 0, sizeof *page };
      page->address = address - offset;
      memcpy (page->bytes, code - offset, CODE_PAGE_SIZE);
      channel_put (&page->header);
    }
  pthread_mutex_unlock (&pages_lock);
}

void
kernel_instrument (struct qemu_plugin_tb *tb)
{
  const struct qemu_plugin_insn *first = qemu_plugin_tb_get_insn (tb, 0);
  const struct qemu_plugin_insn *last = last_instruction_of (tb);
  uint64_t start = qemu_plugin_insn_vaddr (first);
  const unsigned char *code = qemu_plugin_insn_haddr (first);
  if (!is_kernel_address (start) || !code)
    return;
  send_page (start, code);

  /* The next page may lie anywhere in QEMU's memory.  */
  const unsigned char *last_code = qemu_plugin_insn_haddr (last);
  size_t room
      = CODE_PAGE_SIZE - qemu_plugin_insn_vaddr (last) % CODE_PAGE_SIZE;
  size_t size = last_code ? MIN (room, qemu_plugin_insn_size (last)) : 0;
  qemu_plugin_register_vcpu_tb_exec_cb (
      tb, enter_block, QEMU_CALLBACK_NO_REGISTERS,
      translated_block_new (tb, target, last_code, size));
}

void
kernel_finish (void)
{
  struct totals_record totals
      = { .header = { RECORD_TOTALS, 0, sizeof totals } };
  for (size_t i = 0; i < MAX_PROCESSORS; i++)
    {
      totals.instructions += processors[i].instructions;
      totals.taken_branches += processors[i].history.taken;
    }
  channel_put (&totals.header);
  channel_flush ();
}

void
kernel_init (const struct guest_target *emulated,
             const struct emulation *emulation)
{
  target = emulated;
  period = emulation->period;
  seed = emulation->seed;
}
