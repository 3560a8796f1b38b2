/* Time a command with the programs of two builds, turn about.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/compare.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/util/cleanup.h"
#include "converter/util/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* How long to go on when the user does not say.  */
#define MIN_ROUNDS 3
#define MAX_ROUNDS 21
#define BUDGET_SECONDS 10

static char *
saved_path (const struct baseline *baseline, ptrdiff_t index)
{
  return xasprintf ("%s/%td", baseline->directory.path, index);
}

struct error *
baseline_init (struct baseline *baseline, char *const *paths)
{
  baseline->paths = paths;
  struct error *err = scratch_init (&baseline->directory);
  for (ptrdiff_t i = 0; !err && i < arrlen (paths); i++)
    {
      AUTO_FREE char *saved = saved_path (baseline, i);
      err = output_copy (paths[i], saved);
    }
  return err;
}

void
baseline_deinit (struct baseline *baseline)
{
  scratch_deinit (&baseline->directory);
}

/* A binary of the new build, and names beside it for both versions.  */
struct binary_pair
{
  const char *path;
  char *saved; /* The baseline's copy.  */
  char *old, *aside;
  struct stat status; /* Both versions have its time of modification.  */
};

struct binary_swap
{
  struct binary_pair *pairs;
  struct build *build;
  struct cleanup *cleanup;
};

static bool
same_time (const struct stat *a, const struct stat *b)
{
  return (a->st_mtim.tv_sec == b->st_mtim.tv_sec
          && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec);
}

/* Put the new binaries of the struct binary_swap DATA back, whatever the state
   of the swap, and remove the old ones.  */
static void
undo_swap (void *data)
{
  const struct binary_swap *swap = data;
  ARRAY_FOR_EACH (pair, swap->pairs)
    {
      rename (pair->aside, pair->path);
      unlink (pair->old);
    }
}

/* Only what the second build wrote again is ours to move.  */
static void
find_pairs (struct binary_swap *swap, const struct baseline *baseline)
{
  for (ptrdiff_t i = 0; i < arrlen (baseline->paths); i++)
    {
      const char *path = baseline->paths[i];
      AUTO_FREE char *saved = saved_path (baseline, i);
      struct stat status, earlier;
      if (stat (path, &status) != 0 || stat (saved, &earlier) != 0
          || same_time (&status, &earlier))
        continue;
      struct binary_pair pair = { .path = path,
                                  .saved = xstrdup (saved),
                                  .old = concat (path, ".afdo-old", NULL),
                                  .aside = concat (path, ".afdo-new", NULL),
                                  .status = status };
      arrput (swap->pairs, pair);
      unlink (pair.old);
      unlink (pair.aside);
    }
}

static struct error *
binary_swap_init (struct binary_swap *swap, const struct baseline *baseline)
{
  find_pairs (swap, baseline);
  swap->cleanup = cleanup_register (undo_swap, swap);
  ARRAY_FOR_EACH (pair, swap->pairs)
    {
      struct error *err = output_copy (pair->saved, pair->old);
      if (err)
        return err;
      /* The command may be "make check", which must find nothing to do.  */
      const struct timespec times[]
          = { pair->status.st_atim, pair->status.st_mtim };
      utimensat (AT_FDCWD, pair->old, times, 0);
    }
  return NULL;
}

static struct error *
swap_binaries (struct binary_swap *swap, bool to_old)
{
  ARRAY_FOR_EACH (pair, swap->pairs)
    if (rename (pair->path, to_old ? pair->aside : pair->old) != 0
        || rename (to_old ? pair->old : pair->aside, pair->path) != 0)
      return error_from_errno (pair->path, "replace");
  return NULL;
}

static void
binary_swap_deinit (struct binary_swap *swap)
{
  undo_swap (swap);
  cleanup_cancel (swap->cleanup);
  ARRAY_FOR_EACH (pair, swap->pairs)
    {
      free (pair->saved);
      free (pair->old);
      free (pair->aside);
    }
  arrfree (swap->pairs);
}

static struct error *
check_not_rebuilt (const struct binary_swap *swap)
{
  ARRAY_FOR_EACH (pair, swap->pairs)
    {
      struct stat status;
      if (stat (pair->path, &status) != 0
          || !same_time (&status, &pair->status))
        return error_new ("%s: the training command builds this each time, so "
                          "it cannot be timed; train with a command that only "
                          "runs it, or give --rounds 0",
                          pair->path);
    }
  return NULL;
}

static struct error *
time_step (const struct shell_step *step, struct binary_swap *swap, bool old,
           double *seconds)
{
  struct error *err = old ? swap_binaries (swap, true) : NULL;
  struct shell_step whole = *step;
  whole.variables = swap->build->variables;
  struct step_times times = { 0 };
  if (!err)
    err = step_run (&whole, &times);
  *seconds = times.processor;
  if (!err)
    err = check_not_rebuilt (swap);
  return err || !old ? err : swap_binaries (swap, false);
}

static int
compare_ratios (const void *a, const void *b)
{
  return COMPARE (*(const double *)a, *(const double *)b);
}

static bool
wants_more (unsigned done, unsigned rounds, time_t start)
{
  if (rounds > 0)
    return done < rounds;
  return (done < MIN_ROUNDS
          || (done < MAX_ROUNDS && time (NULL) - start < BUDGET_SECONDS));
}

struct error *
baseline_compare (const struct baseline *baseline, struct build *build,
                  const struct shell_step *step, unsigned rounds,
                  struct old_speedup *speedup)
{
  SCOPED (binary_swap) swap = { .build = build };
  struct error *err = binary_swap_init (&swap, baseline);
  if (err)
    return err;
  if (!swap.pairs)
    return error_new ("the second build replaced no binary that the training "
                      "ran, so there is nothing to time; give a --clean "
                      "command that removes them");
  AUTO_ARRAY double *ratios = NULL;
  time_t start = time (NULL);
  do
    {
      /* Take turns at going first, so that drift favours neither.  */
      bool old_first = arrlen (ratios) % 2;
      double first, second;
      err = time_step (step, &swap, old_first, &first);
      if (!err)
        err = time_step (step, &swap, !old_first, &second);
      if (err)
        return err;
      arrput (ratios, old_first ? first / second : second / first);
    }
  while (wants_more (arrlen (ratios), rounds, start));

  ARRAY_SORT (ratios, compare_ratios);
  size_t count = arrlenu (ratios);
  *speedup = (struct old_speedup){
    .rounds = count,
    .median = (ratios[(count - 1) / 2] + ratios[count / 2]) / 2,
    .least = ratios[0],
    .greatest = ratios[count - 1]
  };
  return NULL;
}
