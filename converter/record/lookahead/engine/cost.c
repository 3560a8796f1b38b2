/* A rough measure of the time that a path takes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* The processor is taken to start one instruction per unit of time, except
   that loads may miss its caches.  It then runs on for a window of
   instructions, so misses overlap unless one needs the result of another.
   After a mispredicted branch, it starts again when the outcome is known.  */

#include "converter/record/lookahead/engine/cost.h"

#include "converter/record/lookahead/engine/hash.h"

#include <sys/param.h>

#define WINDOW 256
#define LINE_SIZE 64
#define MISPREDICTION_PENALTY 60

/* A line that no recent path used has to come from further away, unless it is
   prefetched with its neighbour; and from memory if its page is new too.  */
#define LATENCY_PREFETCHED 20
#define LATENCY_COLD_LINE 250
#define LATENCY_COLD_PAGE 1000

/* Until this many lines of a process are known, a new one says nothing.  */
#define MIN_KNOWN_LINES 256
#define N_PROCESSES 1024

#define RECENT_LINE_BITS 12
#define RECENT_PAGE_BITS 11

struct cache_line
{
  uint32_t tag;
  uint32_t arrival;
};

static struct cache_line recent_lines[1 << RECENT_LINE_BITS];
static uint32_t recent_pages[1 << RECENT_PAGE_BITS];

static struct process
{
  uint64_t key;
  uint64_t known_lines;
} processes[N_PROCESSES], *process;

/* These times run on from path to path, so that all old ones are past.  */
static uint64_t path_start, now, all_done;
static uint64_t register_ready[MAX_STEP_REGISTERS];
static uint64_t window[WINDOW];
static unsigned n_steps;

void
cost_start (uint32_t pid)
{
  process = &processes[pid % N_PROCESSES];
  if (process->key != hash_bits (pid, 63))
    *process = (struct process){ .key = hash_bits (pid, 63) };
  path_start = now = all_done = MAX (now, all_done);
}

static uint32_t
tag_of (uint64_t number)
{
  return hash_bits (number ^ process->key, 32);
}

static struct cache_line *
line_slot (uint32_t tag)
{
  return &recent_lines[tag >> (32 - RECENT_LINE_BITS)];
}

static bool
is_recent_line (uint64_t number)
{
  return line_slot (tag_of (number))->tag == tag_of (number);
}

static uint32_t
miss_latency (uint64_t address)
{
  uint32_t tag = tag_of (address / COPY_PAGE_SIZE);
  uint32_t *page = &recent_pages[tag >> (32 - RECENT_PAGE_BITS)];
  bool is_recent_page = *page == tag;
  *page = tag;
  if (++process->known_lines < MIN_KNOWN_LINES
      || is_recent_line (address / LINE_SIZE - 1)
      || is_recent_line (address / LINE_SIZE + 1))
    return LATENCY_PREFETCHED;
  return is_recent_page ? LATENCY_COLD_LINE : LATENCY_COLD_PAGE;
}

/* Return when the data at ADDRESS is there, if it is asked for at START.  */
static uint64_t
arrival_of (uint64_t address, uint64_t start)
{
  uint32_t tag = tag_of (address / LINE_SIZE);
  struct cache_line *line = line_slot (tag);
  if (line->tag != tag)
    *line = (struct cache_line){ tag, start + miss_latency (address) };
  uint32_t wait = line->arrival - (uint32_t)start;
  return wait <= LATENCY_COLD_PAGE ? start + wait : start;
}

uint32_t
cost_after (const struct cpu_step *step, bool is_mispredicted)
{
  uint64_t *oldest = &window[n_steps++ % WINDOW];
  uint64_t done = now = MAX (now + step->cost, *oldest);
  for (uint32_t left = step->reads; left; left &= left - 1)
    done = MAX (done, register_ready[__builtin_ctz (left)]);
  if (step->data)
    {
      uint64_t arrival = arrival_of (step->data, done);
      done = step->loads ? arrival : done;
    }
  for (uint32_t left = step->writes; left; left &= left - 1)
    register_ready[__builtin_ctz (left)] = done;
  if (is_mispredicted)
    now = done + MISPREDICTION_PENALTY;
  *oldest = done;
  all_done = MAX (all_done, done);
  return all_done - path_start;
}
