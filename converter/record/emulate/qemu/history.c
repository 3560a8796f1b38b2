/* The latest taken branches and the open calls of one thread, and samples of
   them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/emulate/qemu/history.h"

#include "common/util/base.h"
#include "converter/record/emulate/qemu/channel.h"

/* The kernel's default limit on the frames in a sample.  */
#define MAX_SAMPLED_FRAMES 127

/* Calls that never return must not use up the memory.  */
#define MAX_FRAMES 65536

/* SplitMix64.  */
uint64_t
next_random (uint64_t *state)
{
  uint64_t bits
      = __atomic_add_fetch (state, 0x9e3779b97f4a7c15, __ATOMIC_RELAXED);
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

/* The first sample may come at any point of a period, so that short threads
   and processes get their share.  */
void
branch_history_start (struct branch_history *history, uint64_t period,
                      uint64_t seed)
{
  history->period = period;
  history->random = seed;
  history->last_sample = history->taken;
  history->next_sample
      = history->taken + 1 + next_random (&history->random) % period;
}

/* Vary the period by up to half either way, so that it cannot fall into step
   with a loop.  */
static void
schedule_sample (struct branch_history *history)
{
  uint64_t jitter = history->period / 2;
  history->last_sample = history->taken;
  history->next_sample = (history->taken + history->period - jitter
                          + next_random (&history->random) % (2 * jitter + 1));
}

void
branch_history_call (struct branch_history *history, struct shadow_frame frame)
{
  /* Frames at or below this call's slot were left by longjmp or a throw.  */
  while (frame.slot && arrlen (history->frames) > 0
         && arrlast (history->frames).slot <= frame.slot)
    (void)arrpop (history->frames);
  if (arrlen (history->frames) == MAX_FRAMES)
    arrdeln (history->frames, 0, MAX_FRAMES / 2);
  arrput (history->frames, frame);
}

/* A return may skip frames, and a signal handler's matches none.  */
void
branch_history_return (struct branch_history *history, uint64_t address)
{
  for (size_t depth = arrlenu (history->frames); depth > 0; depth--)
    if (history->frames[depth - 1].return_address == address)
      {
        arrsetlen (history->frames, depth - 1);
        return;
      }
}

static uint64_t
current_address (const struct branch_history *history)
{
  return history->ring[(history->taken - 1) % RING_SIZE].to;
}

static uint64_t *
put_call_chain (uint64_t *word, const struct branch_history *history)
{
  size_t depth = arrlenu (history->frames);
  size_t callers = depth < MAX_SAMPLED_FRAMES ? depth : MAX_SAMPLED_FRAMES - 1;
  *word++ = 2 + callers;
  *word++ = PERF_CONTEXT_USER;
  *word++ = current_address (history);
  for (size_t i = 1; i <= callers; i++)
    *word++ = history->frames[depth - i].return_address;
  return word;
}

static uint64_t *
put_branch_stack (uint64_t *word, const struct branch_history *history)
{
  uint64_t count
      = history->taken < BRANCH_DEPTH ? history->taken : BRANCH_DEPTH;
  *word++ = count;
  for (uint64_t age = 1; age <= count; age++)
    {
      size_t slot = (history->taken - age) % RING_SIZE;
      *word++ = history->ring[slot].from;
      *word++ = history->ring[slot].to;
      *word++ = 0; /* Nothing is known of prediction or timing.  */
    }
  return word;
}

void
branch_history_sample (struct branch_history *history,
                       struct sample_source source)
{
  struct
  {
    struct sample_record fixed;
    uint64_t words[2 + MAX_SAMPLED_FRAMES + 1 + 3 * BRANCH_DEPTH];
  } sample;
  uint64_t *end
      = source.stacks ? put_call_chain (sample.words, history) : sample.words;
  end = put_branch_stack (end, history);
  sample.fixed
      = (struct sample_record){ .header = { PERF_RECORD_SAMPLE, source.mode,
                                            (char *)end - (char *)&sample },
                                .ip = current_address (history),
                                .pid = source.pid,
                                .tid = source.tid,
                                .period
                                = history->taken - history->last_sample };
  channel_put (&sample.fixed.header);
  schedule_sample (history);
}

void
branch_history_deinit (struct branch_history *history)
{
  arrfree (history->frames);
}
