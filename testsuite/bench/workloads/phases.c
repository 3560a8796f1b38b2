/* A phase that misses the caches, and a fast one with 50 times the steps.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdio.h>
#include <stdlib.h>

#define N_CELLS (1 << 25)
#define SLOW_STEPS 100000
#define FAST_STEPS (50 * SLOW_STEPS)

static unsigned cells[N_CELLS];

static unsigned __attribute__ ((noipa)) slow_step (unsigned place)
{
  return cells[place];
}

static unsigned __attribute__ ((noipa)) fast_step (unsigned sum, unsigned i)
{
  return sum + (i ^ i >> 3);
}

int
main (int argc, char **argv)
{
  /* These constants link all the cells into one cycle.  */
  for (unsigned i = 0; i < N_CELLS; i++)
    cells[i] = (i * 1664525 + 1013904223) % N_CELLS;

  unsigned place = 0, sum = 0;
  for (int rounds = argc > 1 ? atoi (argv[1]) : 1; rounds > 0; rounds--)
    {
      for (unsigned i = 0; i < SLOW_STEPS; i++)
        place = slow_step (place);
      for (unsigned i = 0; i < FAST_STEPS; i++)
        sum = fast_step (sum, i);
    }
  printf ("%u %u\n", place, sum);
}
