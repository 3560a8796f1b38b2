/* Follow each thread from block to block, and sample its taken branches.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/emulate/qemu/sampler.h"

#include "common/util/base.h"
#include "converter/record/emulate/qemu/block.h"
#include "converter/record/emulate/qemu/history.h"
#include "converter/record/emulate/qemu/process.h"

#include <linux/perf_event.h>
#include <pthread.h>
#include <unistd.h>

struct guest_thread
{
  const struct translated_block *block; /* The one that ran last.  */
  struct branch_history history;
  uint64_t call_slot;
};

static const struct guest_target *target;
static uint64_t period;
static bool stacks;
static uint64_t process_random;
static pthread_key_t thread_key;

/* QEMU runs each thread of the program on a thread of its own.  */
static __thread struct guest_thread *this_thread
    __attribute__ ((tls_model ("initial-exec")));

uint64_t
sampler_new_seed (void)
{
  return next_random (&process_random);
}

static void __attribute__ ((noinline))
take_sample (struct guest_thread *thread)
{
  branch_history_sample (&thread->history,
                         (struct sample_source){ getpid (), gettid (),
                                                 PERF_RECORD_MISC_USER,
                                                 stacks });
}

static void __attribute__ ((noinline))
begin_thread (const struct translated_block *first)
{
  this_thread = xcalloc (1, sizeof *this_thread);
  this_thread->block = first;
  branch_history_start (&this_thread->history, period, sampler_new_seed ());
  pthread_setspecific (thread_key, this_thread);
  process_announce_thread ();
}

static void
end_thread (void *data)
{
  struct guest_thread *thread = data;
  branch_history_deinit (&thread->history);
  free (thread);
}

/* This runs for every block.  */
static void
enter_block (unsigned cpu ATTRIBUTE_UNUSED, void *data)
{
  const struct translated_block *block = data;
  struct guest_thread *thread = this_thread;
  if (!thread)
    {
      begin_thread (block);
      return;
    }
  const struct translated_block *previous = thread->block;
  thread->block = block;
  if (branch_history_add (&thread->history, previous->last, block->start,
                          is_taken (previous, block)))
    take_sample (thread);
}

/* Keeping our own stack of calls needs no frame pointers.  */
static void
enter_block_with_stack (unsigned cpu, void *data)
{
  const struct translated_block *block = data;
  struct guest_thread *thread = this_thread;
  if (thread && is_taken (thread->block, block))
    {
      const struct translated_block *from = thread->block;
      if (from->transfer == TRANSFER_CALL)
        branch_history_call (
            &thread->history,
            (struct shadow_frame){ from->last + from->last_size,
                                   thread->call_slot });
      else if (from->transfer == TRANSFER_RETURN)
        branch_history_return (&thread->history, block->start);
    }
  enter_block (cpu, data);
}

static void
note_call_slot (unsigned cpu ATTRIBUTE_UNUSED, uint32_t access,
                uint64_t address, void *data ATTRIBUTE_UNUSED)
{
  if (qemu_plugin_mem_is_store (access))
    this_thread->call_slot = address;
}

void
sampler_instrument (struct qemu_plugin_tb *tb)
{
  struct qemu_plugin_insn *first = qemu_plugin_tb_get_insn (tb, 0);
  struct qemu_plugin_insn *last = last_instruction_of (tb);
  const unsigned char *code = qemu_plugin_insn_haddr (first);
  if (code)
    code += qemu_plugin_insn_vaddr (last) - qemu_plugin_insn_vaddr (first);
  struct translated_block *block = translated_block_new (
      tb, target, code, code ? qemu_plugin_insn_size (last) : 0);

  qemu_plugin_register_vcpu_tb_exec_cb (
      tb, stacks ? enter_block_with_stack : enter_block,
      QEMU_CALLBACK_NO_REGISTERS, block);
  if (stacks && target->calls_push && block->transfer == TRANSFER_CALL)
    qemu_plugin_register_vcpu_mem_cb (last, note_call_slot,
                                      QEMU_CALLBACK_NO_REGISTERS,
                                      QEMU_MEMORY_READ_WRITE, NULL);
}

/* Each child draws its own sequence, and the same one in every run.  */
static void
reseed_parent (void)
{
  sampler_new_seed ();
}

static void
reseed_child (void)
{
  process_random = sampler_new_seed ();
  if (this_thread)
    branch_history_start (&this_thread->history, period, sampler_new_seed ());
}

void
sampler_init (const struct guest_target *emulated,
              const struct emulation *emulation)
{
  target = emulated;
  period = emulation->period;
  stacks = emulation->stacks;
  process_random = emulation->seed;
  pthread_key_create (&thread_key, end_thread);
  pthread_atfork (NULL, reseed_parent, reseed_child);
}
