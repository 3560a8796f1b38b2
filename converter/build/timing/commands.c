/* Time two shell commands against each other.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/timing/commands.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/util/scratch.h"

#include <sched.h>

struct pair
{
  const struct timing_options *options;
  struct shell_step steps[N_SIDES];
  bool races;
};

static struct error *
finish (const struct pair *pair, struct running_step *running,
        struct costs *costs)
{
  struct step_times times;
  struct error *err = running_step_finish (running, &times);
  return err ? err
             : costs_of_step (pair->options, running->step, times, costs);
}

static struct error *
run_round (void *data, enum side first, struct costs costs[N_SIDES])
{
  const struct pair *pair = data;
  enum side second = !first;
  SCOPED (running_step) earlier = { 0 };
  SCOPED (running_step) later = { 0 };
  struct error *err = running_step_init (&earlier, &pair->steps[first]);
  if (!err && !pair->races)
    err = finish (pair, &earlier, &costs[first]);
  if (!err)
    err = running_step_init (&later, &pair->steps[second]);
  if (!err && pair->races)
    err = finish (pair, &earlier, &costs[first]);
  return err ? err : finish (pair, &later, &costs[second]);
}

/* Our children inherit this.  */
static struct error *
keep_to_one_processor (void)
{
  int processor = sched_getcpu ();
  if (processor < 0)
    return error_from_errno ("--race", "choose a processor");
  cpu_set_t *set = CPU_ALLOC (processor + 1);
  size_t size = CPU_ALLOC_SIZE (processor + 1);
  CPU_ZERO_S (size, set);
  CPU_SET_S (processor, size, set);
  struct error *err = (sched_setaffinity (0, size, set) == 0
                           ? NULL
                           : error_from_errno ("--race", "keep to a core"));
  CPU_FREE (set);
  return err;
}

struct error *
time_commands (struct timing *timing, const struct timing_options *options,
               const char *const commands[N_SIDES], bool race)
{
  SCOPED (scratch) scratch = { 0 };
  struct error *err = scratch_init (&scratch);
  if (!err && race)
    err = keep_to_one_processor ();
  if (err)
    return err;
  AUTO_FREE char *log_a = concat (scratch.path, "/a", NULL);
  AUTO_FREE char *log_b = concat (scratch.path, "/b", NULL);
  struct pair pair
      = { .options = options,
          .steps = { { "first", commands[SIDE_A], log_a, NULL },
                     { "second", commands[SIDE_B], log_b, NULL } },
          .races = race };
  return timing_init (timing, options, run_round, &pair);
}
