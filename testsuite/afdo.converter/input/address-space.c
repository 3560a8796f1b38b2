/* The mappings of recorded processes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/address-space.h"
#include "testsuite/support/check.h"

#define N_ADDRESSES 64

static void
map (struct address_spaces *spaces, uint32_t pid, uint64_t start,
     uint64_t size, uint64_t offset)
{
  address_spaces_map (spaces, pid,
                      (struct mapping){ start, size, .offset = offset });
}

/* Return the offset that ADDRESS of PID is mapped from, or 0.  */
static uint64_t
offset_at (struct address_spaces *spaces, uint32_t pid, uint64_t address)
{
  const struct mapping *mapping
      = process_mapping_at (address_spaces_process (spaces, pid), address);
  return mapping ? address - mapping->start + mapping->offset : 0;
}

TEST (the_latest_mapping_of_each_address_holds)
{
  for (int seed = 0; seed < 200; seed++)
    {
      random_seed (seed);
      SCOPED (address_spaces) spaces = { 0 };
      uint64_t expected[N_ADDRESSES] = { 0 };
      for (uint64_t step = 1; step < 20; step++)
        {
          uint64_t start = random_below (N_ADDRESSES);
          uint64_t size = random_below (N_ADDRESSES - start + 1) / 2;
          map (&spaces, 1, start, size, 1000 * step);
          for (uint64_t i = 0; i < size; i++)
            expected[start + i] = 1000 * step + i;
          for (uint64_t address = 0; address < N_ADDRESSES; address++)
            CHECK_EQ (offset_at (&spaces, 1, address), expected[address]);
        }
    }
}

TEST (only_processes_that_ended_long_ago_are_forgotten)
{
  SCOPED (address_spaces) spaces = { 0 };
  map (&spaces, 1, 10, 10, 100);
  /* Process 2 outlives its first thread, and pid 3 is used again.  */
  address_spaces_fork (&spaces, 2, 1);
  address_spaces_fork (&spaces, 2, 2);
  address_spaces_exit (&spaces, 2);
  address_spaces_fork (&spaces, 3, 1);
  address_spaces_exit (&spaces, 3);
  address_spaces_fork (&spaces, 3, 1);
  const uint32_t last = 5 * REMEMBERED_EXITS;
  for (uint32_t pid = 4; pid <= last; pid++)
    {
      address_spaces_fork (&spaces, pid, 1);
      address_spaces_exit (&spaces, pid);
    }
  CHECK_EQ (spaces.n_mappings, 3 + REMEMBERED_EXITS);
  CHECK_EQ (offset_at (&spaces, 2, 10), 100);
  CHECK_EQ (offset_at (&spaces, 3, 10), 100);
  CHECK_EQ (offset_at (&spaces, 4, 10), 0);
  CHECK_EQ (offset_at (&spaces, last, 10), 100);
}

TEST (too_many_mappings_are_noticed)
{
  SCOPED (address_spaces) spaces = { 0 };
  for (uint64_t i = 0; i < MAX_PROCESS_MAPPINGS; i++)
    map (&spaces, 1, i, 1, 0);
  CHECK (!spaces.is_over_limit);
  map (&spaces, 1, MAX_PROCESS_MAPPINGS, 1, 0);
  CHECK (spaces.is_over_limit);
}
