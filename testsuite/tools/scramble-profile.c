/* Make a wrong profile that still fits its program well enough to be used.

     scramble-profile SEED PROFILE > TEXT

   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/profile-file.h"
#include "common/util/base.h"
#include "common/util/error.h"

#include <assert.h>

#define MAX_DEPTH 4
/* Functions with hundreds of calls would make millions.  */
#define MAX_INLINED 3000

static struct profile original, scrambled;
/* Counts have up to this many bits.  */
static int count_bits;
static int n_inlined;

static bool
one_in (int n)
{
  return random () % n == 0;
}

static struct counts
random_counts (void)
{
  uint64_t bits = (uint64_t)random () << 33 | (uint64_t)random () << 2 | 3;
  int dropped = 64 - count_bits + (int)(random () % 8);
  return (struct counts){ .of = { one_in (4) ? 0 : bits >> dropped } };
}

static const struct instance *
random_function (void)
{
  assert (original.functions);
  return original.functions[random () % arrlen (original.functions)];
}

/* Return the function called NAME, or often another.  */
static const struct instance *
some_callee (const char *name)
{
  if (one_in (2))
    ARRAY_FOR_EACH (function, original.functions)
      if (strcmp ((*function)->id.name, name) == 0)
        return *function;
  return random_function ();
}

static void scramble (struct instance *to, const struct instance *from,
                      int depth);

/* Have TO call CALLEE from AT, or inline it there.  */
static void
add_call (struct instance *to, struct position at,
          const struct instance *callee, int depth)
{
  const struct identity *id = &callee->id;
  if (depth < MAX_DEPTH && one_in (2) && n_inlined++ < MAX_INLINED)
    scramble (instance_inlined (&scrambled, to, at, id), callee, depth + 1);
  else
    point_target (&scrambled, instance_point (to, at, POINT_CODE), id->name,
                  id->unit)
        ->counts
        = random_counts ();
}

/* Give TO a value of every kind at AT, which the plugin may well believe.  */
static void
add_values (struct instance *to, struct position at)
{
  static const uint64_t values[]
      = { 0, 1, 2, 7, 16, 200, 4096, 1ULL << 31, 1ULL << 32, 1ULL << 63 };
  for (int kind = 0; kind < N_VALUE_KINDS; kind++)
    do
      instance_value (to, at, kind, values[random () % ARRAY_SIZE (values)])
          ->counts
          = counts_times (random_counts (), one_in (4) ? 1 : 1000);
    while (one_in (4));
}

static void
scramble (struct instance *to, const struct instance *from, int depth)
{
  if (one_in (16))
    from = random_function ();
  to->entry = random_counts ();
  ARRAY_FOR_EACH (point, from->points)
    {
      if (!one_in (4))
        instance_point (to, point->at, point->kind)->counts = random_counts ();
      add_values (to, point->at);
      ARRAY_FOR_EACH (target, point->targets)
        add_call (to, point->at, some_callee (target->name), depth);
    }
  ARRAY_FOR_EACH (inlined, from->inlined)
    add_call (to, (*inlined)->call, *inlined, depth);
}

int
main (int argc, char **argv)
{
  struct error *err = argc == 3
                          ? profile_read (argv[2], &original)
                          : error_new ("usage: scramble-profile SEED PROFILE");
  if (err)
    {
      fprintf (stderr, "%s\n", err->message);
      error_free (err);
      return 1;
    }

  unsigned seed = strtoul (argv[1], NULL, 10);
  srandom (seed);
  count_bits = (int[]){ 20, 64, 8, 40 }[seed % 4];
  scrambled.totals[EVIDENCE_BRANCH].scale = 1;
  ARRAY_FOR_EACH (function, original.functions)
    {
      struct instance *to = profile_function (&scrambled, &(*function)->id, 0,
                                              (*function)->compiler);
      to->first_run = random ();
      scramble (to, *function, 0);
    }
  profile_sort (&scrambled);
  profile_write_text (&scrambled, stdout);
  return fclose (stdout) != 0;
}
