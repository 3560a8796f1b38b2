/* Feed a parser seeded mutations of valid files.

     mutate recording|profile COUNT FILE...

   Each input is first saved as "mutant", where a crash leaves it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "testsuite/support/fuzz-targets.h"

#include <error.h>
#include <fcntl.h>
#include <unistd.h>

#define MAX_SIZE 65536
#define MAX_CHANGES 4
#define MAX_SPAN 64

struct input
{
  unsigned char bytes[MAX_SIZE + MAX_CHANGES * MAX_SPAN];
  size_t size;
};

static unsigned short generator[3];

static size_t
below (size_t limit)
{
  return nrand48 (generator) % limit;
}

static void
change (struct input *input)
{
  static const uint64_t extremes[]
      = { 0, 1, 8, 0xffff, INT32_MAX, UINT32_MAX, INT64_MAX, UINT64_MAX };
  static const char syntax[] = "0919af \t\n:/-.@()[]!";
  size_t at = below (input->size), left = input->size - at;
  size_t span = 1 + below (left < MAX_SPAN ? left : MAX_SPAN);
  unsigned char *place = input->bytes + at;
  switch (below (6))
    {
    case 0:
      *place ^= 1 << below (8);
      break;
    case 1:
      *place = syntax[below (sizeof syntax - 1)];
      break;
    case 2:
      memcpy (input->bytes + at / 4 * 4,
              &extremes[below (ARRAY_SIZE (extremes))],
              (size_t)1 << below (4));
      break;
    case 3:
      memmove (place + span, place, left);
      input->size += span;
      break;
    case 4:
      memmove (place, place + span, left - span);
      input->size -= span;
      break;
    default:
      input->size = below (4) ? input->size : at;
    }
}

static void
mutate_file (bool (*target) (const void *, size_t), const char *path,
             long count)
{
  static struct input seed, mutant;
  int seed_file = open (path, O_RDONLY), saved = creat ("mutant", 0666);
  ssize_t size = read (seed_file, seed.bytes, MAX_SIZE);
  if (size <= 0 || !target (seed.bytes, size))
    error (EXIT_FAILURE, 0, "%s: it is refused as it stands", path);
  seed.size = size;

  long refused = 0;
  for (long i = 0; i < count; i++)
    {
      mutant = seed;
      for (size_t n = 1 + below (MAX_CHANGES); n > 0 && mutant.size; n--)
        change (&mutant);
      if (pwrite (saved, mutant.bytes, mutant.size, 0) < 0
          || ftruncate (saved, (off_t)mutant.size) != 0)
        error (EXIT_FAILURE, 0, "mutant: cannot write");
      refused += !target (mutant.bytes, mutant.size);
    }
  printf ("%s: %ld of %ld refused\n", path, refused, count);
  close (seed_file);
  close (saved);
}

int
main (int argc, char **argv)
{
  if (argc < 4)
    error (EXIT_FAILURE, 0, "usage: mutate recording|profile COUNT FILE...");
  for (int i = 3; i < argc; i++)
    {
      memset (generator, 0, sizeof generator);
      mutate_file (strcmp (argv[1], "profile") == 0 ? fuzz_profile
                                                    : fuzz_recording,
                   argv[i], strtol (argv[2], NULL, 10));
    }
  return EXIT_SUCCESS;
}
