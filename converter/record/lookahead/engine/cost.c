/* A rough measure of the time that a path takes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* The processor is taken to start one instruction per unit of time, except
   that loads may miss its caches.  It then runs on for a window of
   instructions, so misses overlap unless one needs the result of another.
   After a mispredicted branch, it starts again when the outcome is known.  */

#include "converter/record/lookahead/engine/cost.h"

#include "converter/record/lookahead/engine/hash.h"

#include <sys/param.h>

#define WINDOW 512
#define LINE_SIZE 64
#define MISPREDICTION_PENALTY 60

/* A line that no recent path used has to come from further away, unless it is
   prefetched with its neighbour.  We see too little of a run to know which
   cache holds it, but how far apart an instruction's accesses lie shows the
   size of its data.  The latencies are for a distance of 2 to the power of
   NEAR_BITS, and then for each fourfold.  */
#define LATENCY_PREFETCHED 20
#define LATENCY_MEMORY 4000
#define NEAR_BITS 17
#define BITS_PER_LATENCY 2
static const uint32_t latencies[] = { 150, 250, 2000, 2500, LATENCY_MEMORY };

/* Addresses further apart are in different regions, like heap and stack.  */
#define MAX_DISTANCE (UINT64_C (1) << 36)

/* Mean numbers of bits are kept in such fractions of one.  */
#define BIT_FRACTIONS 16

#define RECENT_LINE_BITS 12

struct cache_line
{
  uint32_t tag;
  uint32_t arrival;
};

static struct cache_line recent_lines[1 << RECENT_LINE_BITS];

/* The misses of an instruction.  It is known by the low bits of its address,
   which all processes of a program share.  */
static struct miss_pattern
{
  uint64_t last_address;
  uint32_t last_process;
  int distance_bits;
} miss_patterns[COPY_PAGE_SIZE];

static uint64_t process_key;

/* These times run on from path to path, so that all old ones are past.  */
static uint64_t path_start, now, all_done;
static uint64_t register_ready[MAX_STEP_REGISTERS];
static uint64_t window[WINDOW];
static unsigned n_steps;

void
cost_start (uint32_t pid)
{
  process_key = hash_bits (pid, 63);
  path_start = now = all_done = MAX (now, all_done);
}

static uint32_t
tag_of (uint64_t number)
{
  return hash_bits (number ^ process_key, 32);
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

/* Add the miss of STEP to the pattern of its instruction, and return that.  */
static const struct miss_pattern *
note_miss (const struct cpu_step *step)
{
  struct miss_pattern *pattern
      = &miss_patterns[step->address % COPY_PAGE_SIZE];
  uint64_t distance = (MAX (step->data, pattern->last_address)
                       - MIN (step->data, pattern->last_address));
  if (pattern->last_process == (uint32_t)process_key
      && distance < MAX_DISTANCE)
    {
      int bits = BIT_FRACTIONS * (64 - __builtin_clzll (distance | 1));
      pattern->distance_bits += (bits - pattern->distance_bits) / 4;
    }
  pattern->last_process = process_key;
  pattern->last_address = step->data;
  return pattern;
}

static uint32_t
miss_latency (const struct cpu_step *step)
{
  int bits = note_miss (step)->distance_bits - NEAR_BITS * BIT_FRACTIONS;
  if (is_recent_line (step->data / LINE_SIZE - 1)
      || is_recent_line (step->data / LINE_SIZE + 1))
    return LATENCY_PREFETCHED;
  const unsigned span = BITS_PER_LATENCY * BIT_FRACTIONS;
  unsigned i = MAX (bits, 0) / span, part = MAX (bits, 0) % span;
  return (i + 1 < sizeof latencies / sizeof *latencies
              ? latencies[i] + (latencies[i + 1] - latencies[i]) * part / span
              : LATENCY_MEMORY);
}

/* Return when the data of STEP is there, if it is asked for at START.  */
static uint64_t
arrival_of (const struct cpu_step *step, uint64_t start)
{
  uint32_t tag = tag_of (step->data / LINE_SIZE);
  struct cache_line *line = line_slot (tag);
  if (line->tag != tag)
    *line = (struct cache_line){ tag, start + miss_latency (step) };
  uint32_t wait = line->arrival - (uint32_t)start;
  return wait <= LATENCY_MEMORY ? start + wait : start;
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
      uint64_t arrival = arrival_of (step, done);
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
