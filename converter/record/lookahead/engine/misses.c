/* How long a path waits for memory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* A line that no recent path used has to come from further away.  We see too
   little of a run to know which cache holds it.  But how far apart the
   accesses of an instruction lie shows the size of its data, and the recorder
   has measured the latency for each size.  That is too high for data that the
   program has just used, and too low for a walk through a large heap.  Threads
   are stopped where they wait, so the share of paths that start at a load
   shows how often it really misses.  */

#include "converter/record/lookahead/engine/misses.h"

#include "converter/record/lookahead/engine/hash.h"

#include <sys/param.h>

#define LINE_SIZE 64
#define RECENT_BITS 12

/* For a line that is prefetched with its neighbour.  */
#define LATENCY_PREFETCHED (5 * COST_CYCLE)

/* Data in a page that was just used is about as far away as that of a
   footprint with so many bits.  */
#define NEARBY_FOOTPRINT 19

/* We assume that so many of a load's random accesses miss.  */
#define PERCENT_MISSING 33

/* Even short steps may lead through more data than the caches hold.  Then they
   cost up to so much of the longest latency: to the next line, or to others.
 */
#define PERCENT_PREFETCHED 12
#define PERCENT_WALK 37

/* How many misses can be on their way at once.  */
#define PARALLEL_MISSES 6

/* Addresses further apart are in different regions, like heap and stack.  */
#define MAX_DISTANCE (UINT64_C (1) << 36)

/* Numbers of bits are kept in such fractions of one.  Random accesses to data
   lie so many bits less than its size apart.  */
#define BIT 16
#define SIZE_OVER_DISTANCE (5 * BIT / 3)

/* A thread that waits for a load is stopped within so many bytes of it.  */
#define SKID 16

/* Numbers of paths are kept in such fractions of one.  What we assume of a
   load weighs as much as PRIOR_EXPECTED of them.  */
#define PATH 1024
#define PRIOR_EXPECTED (PATH / 2)

/* Instructions are known by the low bits of their addresses, which all
   processes of a program share.  */
static struct access
{
  uint64_t last_address;
  uint32_t last_process;
  int distance_bits;
  /* How many paths would have started here, if it always missed.  */
  uint32_t expected_starts;
  /* On this path: the time lost, and that if it always missed.  */
  uint32_t wait, full_wait;
} accesses[COPY_PAGE_SIZE];

/* How many paths started at each instruction, and what it has cost on all
   paths, other than by missing.  */
static uint32_t starts[COPY_PAGE_SIZE + SKID], work[COPY_PAGE_SIZE + SKID];
static uint32_t path_cost;

/* Those that have waited on this path.  */
static uint16_t waiters[COPY_PAGE_SIZE];
static size_t n_waiters;

static struct cache_line
{
  uint32_t tag;
  uint32_t arrival;
} recent_lines[1 << RECENT_BITS];

/* The tags of the pages that this path has missed in.  */
static uint32_t recent_pages[1 << RECENT_BITS];

static struct memory_latencies latencies;
static uint64_t process_key, last_start, n_paths, last_request;

/* The last access, if it missed; and the share of its misses that are real,
   in fractions of PATH.  */
static struct access *last_miss;
static uint32_t last_miss_rate;

/* Learn from the path that has ended, after it COST so much.  */
static void
finish_path (uint32_t cost)
{
  starts[last_start % COPY_PAGE_SIZE]++;
  while (n_waiters > 0)
    {
      struct access *access = &accesses[waiters[--n_waiters]];
      uint64_t full = access->full_wait;
      access->expected_starts += PATH * full / (cost - access->wait + full);
      access->wait = access->full_wait = 0;
    }
}

/* Programs go through phases, so what was learnt fades.  */
static void
forget_half (void)
{
  for (size_t i = 0; i < COPY_PAGE_SIZE; i++)
    {
      starts[i] /= 2;
      work[i] /= 2;
      accesses[i].expected_starts /= 2;
    }
}

void
misses_start (const struct exchange *exchange, uint64_t address,
              uint32_t last_cost)
{
  finish_path (last_cost);
  if (++n_paths % (1 << 14) == 0)
    forget_half ();
  last_start = address;
  path_cost = MAX (exchange->budget, 1);
  process_key = hash_bits (exchange->pid, 63);
  latencies = exchange->latencies;
}

static uint32_t
tag_of (uint64_t number)
{
  return hash_bits (number ^ process_key, 32);
}

static size_t
slot_of (uint32_t tag)
{
  return tag >> (32 - RECENT_BITS);
}

static bool
is_recent_line (uint64_t number)
{
  return recent_lines[slot_of (tag_of (number))].tag == tag_of (number);
}

/* Return whether this path has missed in the page of ADDRESS before.  */
static bool
revisit_page (uint64_t address)
{
  uint32_t tag = tag_of (address / COPY_PAGE_SIZE);
  uint32_t *slot = &recent_pages[slot_of (tag)], old = *slot;
  *slot = tag + n_paths;
  return *slot == old;
}

static void
note_distance (struct access *access, uint64_t address)
{
  uint64_t distance = (MAX (address, access->last_address)
                       - MIN (address, access->last_address));
  if (access->last_process == (uint32_t)process_key && distance < MAX_DISTANCE)
    {
      int bits = BIT * (64 - __builtin_clzll (distance | 1));
      access->distance_bits += (bits - access->distance_bits) / 4;
    }
  access->last_process = process_key;
  access->last_address = address;
}

static uint32_t
latency_for_distance (int bits)
{
  int above = MAX (bits + SIZE_OVER_DISTANCE - SMALLEST_FOOTPRINT * BIT, 0);
  const uint32_t *near = &latencies.of[MIN (above / BIT, N_FOOTPRINTS - 1)];
  const uint32_t *far = &latencies.of[MIN (above / BIT + 1, N_FOOTPRINTS - 1)];
  return (*near * (BIT - above % BIT) + *far * (above % BIT)) / BIT;
}

/* Return the latency of the access at INDEX.  It is USUAL until the starts of
   paths tell otherwise, and at most FULL.  */
static uint32_t
learnt_latency (size_t index, uint32_t usual, uint32_t full)
{
  int64_t seen = 0, explained = 0;
  for (size_t i = index; i <= index + SKID; i++)
    {
      seen += starts[i];
      explained += work[i];
    }
  seen = MAX (PATH * seen - PATH * explained / path_cost, 0);
  full = MAX (full, MAX (usual, 1));
  last_miss = &accesses[index];
  int64_t rate = (PATH * (seen + PRIOR_EXPECTED * usual / full)
                  / (last_miss->expected_starts + PRIOR_EXPECTED));
  last_miss_rate = MAX (1, MIN (rate, PATH));
  return full * last_miss_rate / PATH;
}

static uint32_t
miss_latency (const struct cpu_step *step)
{
  size_t index = step->address % COPY_PAGE_SIZE;
  note_distance (&accesses[index], step->data);
  uint32_t slowest = latencies.of[N_FOOTPRINTS - 1];
  if (is_recent_line (step->data / LINE_SIZE - 1)
      || is_recent_line (step->data / LINE_SIZE + 1))
    return learnt_latency (index, LATENCY_PREFETCHED,
                           slowest * PERCENT_PREFETCHED / 100);
  uint32_t walk = slowest * PERCENT_WALK / 100;
  if (revisit_page (step->data))
    return learnt_latency (
        index, latencies.of[NEARBY_FOOTPRINT - SMALLEST_FOOTPRINT], walk);
  uint32_t random = latency_for_distance (accesses[index].distance_bits);
  return learnt_latency (index, random * PERCENT_MISSING / 100,
                         MAX (random, walk));
}

uint64_t
misses_arrival (const struct cpu_step *step, uint64_t start)
{
  uint32_t tag = tag_of (step->data / LINE_SIZE);
  struct cache_line *line = &recent_lines[slot_of (tag)];
  last_miss = NULL;
  if (line->tag != tag)
    {
      uint32_t latency = miss_latency (step);
      last_request = MAX (start, last_request + latency / PARALLEL_MISSES);
      *line = (struct cache_line){ tag, last_request + latency };
    }
  int32_t wait = (int32_t)(line->arrival - (uint32_t)start);
  return wait > 0 && wait <= 2 * MAX_LATENCY ? start + wait : start;
}

void
misses_note_time (const struct cpu_step *step, uint32_t time)
{
  if (!step->data || !last_miss)
    {
      work[step->address % COPY_PAGE_SIZE] += time;
      return;
    }
  if (!last_miss->wait)
    waiters[n_waiters++] = last_miss - accesses;
  last_miss->wait += time;
  last_miss->full_wait += time * PATH / last_miss_rate;
}
