/* Profiles for unit tests: random ones, and their files.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/support/profiles.h"

#include "common/util/base.h"

#include <unistd.h>

#define PICK(maker, array) (array)[(maker)->random () % ARRAY_SIZE (array)]

struct maker
{
  struct profile *profile;
  uint64_t (*random) (void);
};

static const char *const names[]
    = { "main",        "step",           "_ZN1AC1Ev", "_ZN1AC4Ev",
        "f._omp_fn.0", "operator new",   "9 lives",   "get<a::b, 1:2 >",
        "#\\x41\n",    "[no:1 context]", " !odd\t ",  "caf\xc3\xa9" };
static const char *const paths[]
    = { NULL, NULL, "/src/a.c", "/my src/a@b:1 .c", "" };

static struct identity
random_identity (const struct maker *maker)
{
  static const uint32_t lines[] = { 0, 0, 7, UINT32_MAX };
  struct identity id = { .name = PICK (maker, names) };
  id.unit = PICK (maker, paths);
  id.source = PICK (maker, paths);
  id.line = PICK (maker, lines);
  return id;
}

static struct position
random_position (const struct maker *maker)
{
  static const int32_t lines[]
      = { 0, 1, 1, 1, 2, 2, 3, -1, 40000, INT32_MIN, INT32_MAX };
  static const uint32_t others[] = { 0, 0, 0, 0, 1, 5, UINT32_MAX };
  struct position at = { .line = PICK (maker, lines) };
  at.column = PICK (maker, others);
  at.discriminator = PICK (maker, others);
  return at;
}

static void
add_random_counts (const struct maker *maker, struct counts *to)
{
  static const uint64_t masks[] = { 0, 0, 7, 0xff, 0xff, 0xfffff };
  struct counts counts = { 0 };
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    if (maker->profile->totals[kind].scale)
      {
        uint64_t mask = maker->random () % 200 ? PICK (maker, masks) : ~0ULL;
        counts.of[kind] = maker->random () & mask;
      }
  counts_add (to, &counts);
}

static void
fill_instance (const struct maker *maker, struct instance *instance,
               unsigned depth)
{
  add_random_counts (maker, &instance->entry);
  if (maker->random () % 8 == 0)
    instance->checksum = maker->random ();
  if (maker->random () % 8 == 0)
    instance_note_text (maker->profile, instance, maker->random (),
                        maker->random () % 2 ? "N2P1,0" : "N4=5I3,0");
  for (uint64_t n = maker->random () % 6; n; n--)
    {
      struct position at = random_position (maker);
      struct point *point = instance_point (
          instance, at,
          maker->random () % 2 ? POINT_CODE
                               : maker->random () % N_POINT_KINDS);
      add_random_counts (maker, &point->counts);
      while (point->kind == POINT_CODE && maker->random () % 3 == 0)
        {
          struct identity id = random_identity (maker);
          add_random_counts (
              maker,
              &point_target (maker->profile, point, id.name, id.unit)->counts);
        }
    }
  while (maker->random () % 3 == 0)
    {
      static const uint64_t values[] = { 0, 1, 8, 33, 255, 256, 1000, ~0ULL };
      struct position at = random_position (maker);
      enum value_kind kind = maker->random () % N_VALUE_KINDS;
      add_random_counts (
          maker,
          &instance_value (instance, at, kind, PICK (maker, values))->counts);
    }
  while (depth < 4 && maker->random () % 5 < 2)
    {
      struct identity id = random_identity (maker);
      fill_instance (maker,
                     instance_inlined (maker->profile, instance,
                                       random_position (maker), &id),
                     depth + 1);
    }
}

void
random_profile (struct profile *profile, unsigned n_functions,
                uint64_t (*random) (void))
{
  static const uint64_t scales[] = { 0, 0, 1, 6, 10, 15, 100003 };
  static const uint32_t compilers[] = { 0, 12, 12, 14, 16 };
  const struct maker maker = { profile, random };
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    {
      struct evidence_total *total = &profile->totals[kind];
      total->scale = PICK (&maker, scales);
      total->samples = total->scale ? random () % 1000 : 0;
      total->events = total->samples * 1000;
      total->scale_sum = total->samples * total->scale;
    }
  static const char *const words[] = { NULL, "a", "b c", "label=x ", "\n" };
  for (int n = random () % 3; n > 0; n--)
    profile_add_origin (profile, (struct profile_origin){ PICK (&maker, words),
                                                          PICK (&maker, words),
                                                          PICK (&maker, words),
                                                          PICK (&maker, words),
                                                          random () % 1000 });
  for (; n_functions; n_functions--)
    {
      struct identity id = random_identity (&maker);
      uint64_t shape = random () % 4 ? 0 : UINT64_MAX - random () % 2;
      struct instance *function
          = profile_function (profile, &id, shape, PICK (&maker, compilers));
      function_note_run (function, random () % 4);
      fill_instance (&maker, function, 1);
    }
}

char *
profile_as_text (struct profile *profile)
{
  char *text;
  size_t size;
  FILE *stream = open_memstream (&text, &size);
  profile_sort (profile);
  profile_write_text (profile, stream);
  fclose (stream);
  return text;
}

void
profile_as_gcov (struct profile *profile, unsigned gcc_major,
                 struct buffer *file)
{
  AUTO_FREE char *bytes = NULL;
  size_t size;
  FILE *stream = open_memstream (&bytes, &size);
  profile_sort (profile);
  profile_write_gcov (profile, gcc_major, stream);
  fclose (stream);
  buffer_put (file, bytes, size);
}

void
save_bytes (const char *path, const void *bytes, size_t size)
{
  /* Some file systems flush a file that is truncated, which is slow.  */
  unlink (path);
  FILE *stream = fopen (path, "w");
  if (!stream || fwrite (bytes, 1, size, stream) != size || fclose (stream))
    abort ();
}

struct error *
profile_from_text (const char *text, struct profile *profile)
{
  save_bytes ("text", text, strlen (text));
  return profile_read ("text", profile);
}
