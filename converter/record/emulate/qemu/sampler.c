/* Follow each thread from block to block, and sample its taken branches.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/emulate/qemu/sampler.h"

#include "common/util/base.h"
#include "converter/record/emulate/qemu/channel.h"
#include "converter/record/emulate/qemu/process.h"

#include <pthread.h>
#include <unistd.h>

/* Larger than BRANCH_DEPTH, because the slot after the newest branch is
   written whether or not a branch was taken.  */
#define RING_SIZE 64

/* The kernel's default limit on the frames in a sample.  */
#define MAX_SAMPLED_FRAMES 127

/* Calls that never return must not use up the memory.  */
#define MAX_FRAMES 65536

/* Instructions that QEMU runs as one.  Only the last can be a branch.  */
struct translated_block
{
  uint64_t start, last;
  /* Going on to an address in this range is not a taken branch.  */
  uint64_t straight_start;
  uint32_t straight_size;
  uint8_t last_size, transfer;
};

struct shadow_frame
{
  uint64_t return_address;
  uint64_t slot; /* Where the call stored it; 0 if unknown.  */
};

struct guest_thread
{
  const struct translated_block *block; /* The one that ran last.  */
  /* Counts of taken branches.  */
  uint64_t taken, next_sample, last_sample;
  struct
  {
    const struct translated_block *from, *to;
  } ring[RING_SIZE];
  uint64_t random;
  struct shadow_frame *frames;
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

/* SplitMix64.  Threads may share STATE.  */
static uint64_t
next_random (uint64_t *state)
{
  uint64_t bits
      = __atomic_add_fetch (state, 0x9e3779b97f4a7c15, __ATOMIC_RELAXED);
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

uint64_t
sampler_new_seed (void)
{
  return next_random (&process_random);
}

/* The first sample may come at any point of a period, so that short threads
   and processes get their share.  */
static void
start_sampling (struct guest_thread *thread)
{
  thread->random = sampler_new_seed ();
  thread->last_sample = thread->taken;
  thread->next_sample
      = thread->taken + 1 + next_random (&thread->random) % period;
}

/* Vary the period by up to half either way, so that it cannot fall into step
   with a loop.  */
static void
schedule_sample (struct guest_thread *thread)
{
  uint64_t jitter = period / 2;
  thread->last_sample = thread->taken;
  thread->next_sample = (thread->taken + period - jitter
                         + next_random (&thread->random) % (2 * jitter + 1));
}

static uint64_t *
put_call_chain (uint64_t *word, const struct guest_thread *thread)
{
  size_t depth = arrlenu (thread->frames);
  size_t callers = depth < MAX_SAMPLED_FRAMES ? depth : MAX_SAMPLED_FRAMES - 1;
  *word++ = 2 + callers;
  *word++ = PERF_CONTEXT_USER;
  *word++ = thread->block->start;
  for (size_t i = 1; i <= callers; i++)
    *word++ = thread->frames[depth - i].return_address;
  return word;
}

static uint64_t *
put_branch_stack (uint64_t *word, const struct guest_thread *thread)
{
  uint64_t count = thread->taken < BRANCH_DEPTH ? thread->taken : BRANCH_DEPTH;
  *word++ = count;
  for (uint64_t age = 1; age <= count; age++)
    {
      size_t slot = (thread->taken - age) % RING_SIZE;
      *word++ = thread->ring[slot].from->last;
      *word++ = thread->ring[slot].to->start;
      *word++ = 0; /* Nothing is known of prediction or timing.  */
    }
  return word;
}

static void __attribute__ ((noinline))
take_sample (struct guest_thread *thread)
{
  struct
  {
    struct sample_record fixed;
    uint64_t words[2 + MAX_SAMPLED_FRAMES + 1 + 3 * BRANCH_DEPTH];
  } sample;
  uint64_t *end
      = stacks ? put_call_chain (sample.words, thread) : sample.words;
  end = put_branch_stack (end, thread);
  sample.fixed = (struct sample_record){
    .header = { PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER,
                (char *)end - (char *)&sample },
    .ip = thread->block->start,
    .pid = getpid (),
    .tid = gettid (),
    .period = thread->taken - thread->last_sample
  };
  channel_put (&sample.fixed.header);
  schedule_sample (thread);
}

static void __attribute__ ((noinline))
begin_thread (const struct translated_block *first)
{
  this_thread = xcalloc (1, sizeof *this_thread);
  this_thread->block = first;
  start_sampling (this_thread);
  pthread_setspecific (thread_key, this_thread);
  process_announce_thread ();
}

static void
end_thread (void *data)
{
  struct guest_thread *thread = data;
  arrfree (thread->frames);
  free (thread);
}

static inline bool
is_taken (const struct translated_block *from,
          const struct translated_block *to)
{
  return to->start - from->straight_start >= from->straight_size;
}

/* This runs for every block.  It does not branch on whether the program did,
   which the processor could not predict.  */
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
  thread->ring[thread->taken % RING_SIZE].from = previous;
  thread->ring[thread->taken % RING_SIZE].to = block;
  thread->taken += is_taken (previous, block);
  if (thread->taken == thread->next_sample)
    take_sample (thread);
}

static void
push_frame (struct guest_thread *thread, const struct translated_block *call)
{
  /* Frames at or below this call's slot were left by longjmp or a throw.  */
  while (thread->call_slot && arrlen (thread->frames) > 0
         && arrlast (thread->frames).slot <= thread->call_slot)
    (void)arrpop (thread->frames);
  if (arrlen (thread->frames) == MAX_FRAMES)
    arrdeln (thread->frames, 0, MAX_FRAMES / 2);
  struct shadow_frame frame
      = { call->last + call->last_size, thread->call_slot };
  arrput (thread->frames, frame);
}

/* A return may skip frames, and a signal handler's matches none.  */
static void
pop_frames (struct guest_thread *thread, uint64_t return_address)
{
  for (size_t depth = arrlenu (thread->frames); depth > 0; depth--)
    if (thread->frames[depth - 1].return_address == return_address)
      {
        arrsetlen (thread->frames, depth - 1);
        return;
      }
}

/* Keeping our own stack of calls needs no frame pointers.  */
static void
enter_block_with_stack (unsigned cpu, void *data)
{
  const struct translated_block *block = data;
  struct guest_thread *thread = this_thread;
  if (thread && is_taken (thread->block, block))
    {
      if (thread->block->transfer == TRANSFER_CALL)
        push_frame (thread, thread->block);
      else if (thread->block->transfer == TRANSFER_RETURN)
        pop_frames (thread, block->start);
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

void
sampler_instrument (struct qemu_plugin_tb *tb)
{
  struct qemu_plugin_insn *first = qemu_plugin_tb_get_insn (tb, 0);
  struct qemu_plugin_insn *last
      = qemu_plugin_tb_get_insn (tb, qemu_plugin_tb_n_insns (tb) - 1);
  const unsigned char *code = qemu_plugin_insn_haddr (first);

  /* Never freed: the ring of any thread may refer to it.  */
  struct translated_block *block = xcalloc (1, sizeof *block);
  block->start = qemu_plugin_insn_vaddr (first);
  block->last = qemu_plugin_insn_vaddr (last);
  block->last_size = qemu_plugin_insn_size (last);
  if (code)
    block->transfer = target->classify (code + (block->last - block->start),
                                        block->last_size);
  set_straight_range (block);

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
    start_sampling (this_thread);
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
