/* The main program of every unit test.  With no argument it runs all cases,
   with a name it runs that case, and with --list it prints their names.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/support/check.h"

#include <math.h>
#include <stdarg.h>
#include <unistd.h>

struct test_case
{
  const char *name;
  void (*run) (void);
};

static struct test_case *cases;
static uint64_t latest_seed, random_state;

void
random_seed (uint64_t seed)
{
  latest_seed = random_state = seed;
}

/* SplitMix64, for which neighbouring seeds give unrelated sequences.  */
uint64_t
random_next (void)
{
  uint64_t bits = random_state += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

uint64_t
random_below (uint64_t limit)
{
  return random_next () % limit;
}

void
check_register (const char *name, void (*run) (void))
{
  arrput (cases, ((struct test_case){ name, run }));
}

void
check_fail (const char *site, const char *format, ...)
{
  va_list args;
  va_start (args, format);
  fprintf (stderr, "%s: ", site);
  vfprintf (stderr, format, args);
  fprintf (stderr, " (seed %" PRIu64 ")\n", latest_seed);
  va_end (args);
  /* Skip the leak check: the case had no chance to free anything.  */
  fflush (stdout);
  _exit (EXIT_FAILURE);
}

void
check_equal (const char *site, intmax_t actual, intmax_t expected)
{
  if (actual != expected)
    check_fail (site, "%jd, expected %jd", actual, expected);
}

void
check_string (const char *site, const char *actual, const char *expected)
{
  if (!actual || strcmp (actual, expected) != 0)
    check_fail (site, "\"%s\", expected \"%s\"", actual ? actual : "(null)",
                expected);
}

void
check_near (const char *site, double actual, double expected, double tolerance)
{
  if (isnan (actual) || fabs (actual - expected) > tolerance)
    check_fail (site, "%g, expected %g within %g", actual, expected,
                tolerance);
}

void
check_error (const char *site, struct error *err, const char *text)
{
  if (err && !text)
    check_fail (site, "%s", err->message);
  if (text && (!err || !strstr (err->message, text)))
    check_fail (site, "%s, expected an error with \"%s\"",
                err ? err->message : "success", text);
  if (err)
    error_free (err);
}

int
main (int argc, char **argv)
{
  const char *wanted = argc > 1 ? argv[1] : NULL;
  bool list = wanted && strcmp (wanted, "--list") == 0;
  bool found = false;
  ARRAY_FOR_EACH (test, cases)
    if (list || !wanted || strcmp (test->name, wanted) == 0)
      {
        found = true;
        puts (test->name);
        random_seed (0);
        if (!list)
          test->run ();
      }
  if (!found)
    check_fail (argv[0], "no such case");
  return EXIT_SUCCESS;
}
