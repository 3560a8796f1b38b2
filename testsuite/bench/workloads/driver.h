/* What the drivers of the benchmark's C++ libraries share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef BENCH_DRIVER_H
#define BENCH_DRIVER_H

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

static uint64_t random_state;

static inline int
random_below (int limit)
{
  random_state = random_state * 6364136223846793005u + 1442695040888963407u;
  return (random_state >> 33) % limit;
}

static inline std::string
random_word ()
{
  std::string word (2 + random_below (9), ' ');
  for (char &letter : word)
    letter = 'a' + random_below (26);
  return word;
}

/* Run the task that ARGV selects and print a checksum of its results.  */
static inline int
drive (int argc, char **argv, uint64_t (*usual) (), uint64_t (*other) ())
{
  if (argc != 4)
    {
      fprintf (stderr, "usage: %s usual|other ROUNDS SEED\n", argv[0]);
      return 2;
    }
  auto task = strcmp (argv[1], "usual") == 0 ? usual : other;
  random_state = strtoul (argv[3], nullptr, 10);
  uint64_t checksum = 0;
  for (long rounds = strtol (argv[2], nullptr, 10); rounds > 0; rounds--)
    checksum = checksum * 31 + task ();
  puts (std::to_string (checksum).c_str ());
  return 0;
}

#endif
