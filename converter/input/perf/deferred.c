/* Joining samples to the user call stacks that the kernel writes later.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/perf/deferred.h"

#include "common/util/base.h"

#define CONTEXT_USER_DEFERRED ((uint64_t)-640)

/* Beyond this many, the oldest sample goes on without its user frames.  */
#define MAX_WAITING 1024

struct waiting_sample
{
  uint64_t cookie;
  struct sample sample;
  struct branch *branches;    /* An stb array.  */
  struct stack_entry *frames; /* Likewise.  */
};

static void
waiting_sample_deinit (struct waiting_sample *waiting)
{
  arrfree (waiting->branches);
  arrfree (waiting->frames);
}

static void
add_frames (struct waiting_sample *waiting, const struct stack_entry *frames,
            size_t count)
{
  for (size_t i = 0; i < count; i++)
    arrput (waiting->frames, frames[i]);
}

static void
deliver (struct perf_deferred *deferred, struct waiting_sample *waiting)
{
  waiting->sample.branches = waiting->branches;
  waiting->sample.frames = waiting->frames;
  waiting->sample.n_frames = arrlenu (waiting->frames);
  collector_add_sample (deferred->collector, &waiting->sample);
  waiting_sample_deinit (waiting);
}

void
perf_deferred_add (struct perf_deferred *deferred, const struct sample *sample)
{
  size_t n = sample->n_frames;
  if (n < 2 || sample->frames[n - 2].address != CONTEXT_USER_DEFERRED)
    {
      collector_add_sample (deferred->collector, sample);
      return;
    }
  if (arrlen (deferred->waiting) == MAX_WAITING)
    {
      deliver (deferred, deferred->waiting);
      arrdel (deferred->waiting, 0);
    }
  struct waiting_sample waiting
      = { sample->frames[n - 1].address, .sample = *sample };
  /* These are gone with the record.  */
  waiting.sample.n_values = 0;
  add_frames (&waiting, sample->frames, n - 2);
  for (size_t i = 0; i < sample->n_branches; i++)
    arrput (waiting.branches, sample->branches[i]);
  arrput (deferred->waiting, waiting);
}

void
perf_deferred_join (struct perf_deferred *deferred, struct cursor *body)
{
  const char *what = "a deferred call stack";
  uint64_t cookie = cursor_number (body, 8, what);
  uint64_t count = cursor_number (body, 8, what);
  const struct stack_entry *frames
      = cursor_take (body, saturating_multiply (count, sizeof *frames), what);
  if (body->error)
    return;
  size_t kept = 0;
  ARRAY_FOR_EACH (waiting, deferred->waiting)
    if (waiting->cookie == cookie)
      {
        add_frames (waiting, frames, count);
        deliver (deferred, waiting);
      }
    else
      deferred->waiting[kept++] = *waiting;
  arrsetlen (deferred->waiting, kept);
}

void
perf_deferred_flush (struct perf_deferred *deferred, uint32_t pid)
{
  size_t kept = 0;
  ARRAY_FOR_EACH (waiting, deferred->waiting)
    if (pid == ANY_PID || waiting->sample.pid == pid)
      deliver (deferred, waiting);
    else
      deferred->waiting[kept++] = *waiting;
  arrsetlen (deferred->waiting, kept);
}

void
perf_deferred_deinit (struct perf_deferred *deferred)
{
  ARRAY_FOR_EACH (waiting, deferred->waiting)
    waiting_sample_deinit (waiting);
  arrfree (deferred->waiting);
}
