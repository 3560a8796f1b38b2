/* The tallies of addresses, ranges and branches.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/tally.h"
#include "testsuite/support/check.h"

#define SIDE 40

TEST (counts_match_a_plain_table)
{
  for (int seed = 0; seed < 20; seed++)
    {
      random_seed (seed);
      struct tally_entry expected[SIDE][SIDE] = { 0 };
      SCOPED (tally) tally = { 0 };
      for (uint64_t rank = 0, n = random_below (5000); rank < n; rank++)
        {
          uint64_t from = random_below (SIDE), to = random_below (SIDE);
          struct tally_increment increment
              = { 1 + random_below (3), 10, rank };
          tally_add (&tally, from, to, &increment);
          if (!expected[from][to].count)
            expected[from][to].first_sample = rank;
          expected[from][to].count += increment.count;
        }

      AUTO_ARRAY struct tally_entry *entries = tally_take (&tally);
      size_t next = 0;
      for (size_t from = 0; from < SIDE; from++)
        for (size_t to = 0; to < SIDE; to++)
          if (expected[from][to].count)
            {
              CHECK (next < arrlenu (entries));
              const struct tally_entry *entry = &entries[next++];
              CHECK (entry->from == from && entry->to == to);
              CHECK_EQ (entry->count, expected[from][to].count);
              CHECK_EQ (entry->first_sample, expected[from][to].first_sample);
            }
      CHECK_EQ (next, arrlenu (entries));
    }
}

TEST (weighing_keeps_the_total_and_follows_the_periods)
{
  for (int seed = 0; seed < 100; seed++)
    {
      random_seed (seed);
      AUTO_ARRAY struct tally_entry *entries = NULL;
      double events = 0;
      for (uint64_t i = 0; i < SIDE; i++)
        {
          uint64_t count = 1 + random_below (100);
          uint64_t period = seed ? 1 + random_below (1000000) : 7;
          arrput (entries, ((struct tally_entry){ i, count, count, 0,
                                                  count * period }));
          events += (double)(count * period);
        }
      uint64_t total = tally_total (entries);
      tally_rescale_by_period (&entries);
      CHECK_EQ (tally_total (entries), total);
      /* With one period, as for seed 0, nothing changes.  */
      ARRAY_FOR_EACH (entry, entries)
        CHECK_NEAR (entry->count, (double)entry->events * total / events,
                    seed ? 1 : 1e-6);
    }
}
