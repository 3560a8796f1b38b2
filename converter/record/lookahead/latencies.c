/* Measuring how long this machine takes to reach data of each size.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/latencies.h"

#include "common/util/base.h"
#include "converter/record/lookahead/clock.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/param.h>

/* Data of this size stays in the nearest cache.  */
#define NEAREST_FOOTPRINT 13

#define TRIALS 16
#define LOADS_PER_TRIAL 2048
#define NEAREST_LOADS_PER_TRIAL 32768

/* Until a size is measured, it is taken for like the largest that has been. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint32_t measured[N_FOOTPRINTS] = { 12 * COST_CYCLE };
static int n_measured, n_wanted;

struct line
{
  _Alignas(64) const struct line *next;
};

/* Return the nanoseconds that a load takes when each needs the one before, and
   they go all over the first 2 to the power of BITS bytes of LINES.  */
static double
time_loads (struct line *lines, int bits, int n_loads)
{
  /* These constants link the lines into one cycle that has no stride.  */
  size_t n = ((size_t)1 << bits) / sizeof *lines;
  for (size_t i = 0; i < n; i++)
    lines[i].next = &lines[(i * 1664525 + 1013904223) & (n - 1)];

  /* Whatever disturbs a trial makes it slower.  */
  const struct line *line = lines;
  int64_t least = INT64_MAX;
  for (int trial = 0; trial < TRIALS; trial++)
    {
      int64_t start = clock_now ();
      for (int i = 0; i < n_loads; i++)
        line = ((const volatile struct line *)line)->next;
      int64_t time = clock_now () - start;
      least = MIN (least, time);
    }
  return (double)MAX (least, 1) / n_loads;
}

/* Measure in multiples of the nearest cache's latency, which is about the same
   number of cycles everywhere.  */
static void
measure (struct line *lines, int first, int end)
{
  double nearest
      = time_loads (lines, NEAREST_FOOTPRINT, NEAREST_LOADS_PER_TRIAL);
  for (int i = first; i < end; i++)
    {
      double time
          = time_loads (lines, SMALLEST_FOOTPRINT + i, LOADS_PER_TRIAL);
      double extra = COST_NEAREST_CACHE * MAX (time / nearest - 1, 0);
      pthread_mutex_lock (&lock);
      measured[i] = (uint32_t)MIN (extra, MAX_LATENCY);
      n_measured = i + 1;
      pthread_mutex_unlock (&lock);
    }
}

/* The two numbers change only here while they differ.  */
static void *
measure_wanted (void *unused)
{
  size_t size = (size_t)1 << (SMALLEST_FOOTPRINT + n_wanted - 1);
  void *lines = mmap (NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (lines != MAP_FAILED)
    {
      measure (lines, n_measured, n_wanted);
      munmap (lines, size);
    }
  return unused;
}

/* The thread leaves all signals to the sampler, and ends with the process.  */
static void
start_measuring (void)
{
  sigset_t all;
  sigfillset (&all);
  pthread_attr_t attributes;
  pthread_attr_init (&attributes);
  pthread_attr_setsigmask_np (&attributes, &all);
  pthread_attr_setdetachstate (&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread;
  pthread_create (&thread, &attributes, measure_wanted, NULL);
  pthread_attr_destroy (&attributes);
}

struct memory_latencies
latencies_for (uint64_t resident)
{
  int needed = MIN (64 - __builtin_clzll (resident | 1) - SMALLEST_FOOTPRINT,
                    N_FOOTPRINTS);
  pthread_mutex_lock (&lock);
  if (needed > n_wanted && n_measured == n_wanted)
    {
      n_wanted = needed;
      start_measuring ();
    }
  struct memory_latencies latencies;
  for (int i = 0; i < N_FOOTPRINTS; i++)
    latencies.of[i] = measured[MIN (i, MAX (n_measured - 1, 0))];
  pthread_mutex_unlock (&lock);
  return latencies;
}
