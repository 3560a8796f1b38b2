/* The sequential test, on simulated runs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/timing/rounds.h"
#include "testsuite/support/check.h"

#include <math.h>

#define TRIALS 400

static double
uniform (void)
{
  return ((double)random_below (1 << 30) + 0.5) / (1 << 30);
}

static double
normal (void)
{
  return sqrt (-2 * log (uniform ())) * cos (2 * M_PI * uniform ());
}

/* A machine, and two programs on it.  Times vary by the factor exp (X), where
   X is the sum of the parts below.  */
struct simulation
{
  double speedup;     /* The truth.  */
  double noise;       /* The standard deviation of each run.  */
  double stalls;      /* The chance that a run takes many times as long.  */
  double wandering;   /* The step of a random walk.  */
  double first_costs; /* What the first run of each round pays.  */
  double waiting;     /* The factor of the elapsed time.  */
  double level;
};

static struct error *
simulate_round (void *data, enum side first, struct costs costs[N_SIDES])
{
  struct simulation *simulation = data;
  for (int i = 0; i < N_SIDES; i++)
    {
      enum side side = i == 0 ? first : !first;
      simulation->level += simulation->wandering * normal ();
      double time
          = (exp (simulation->level + simulation->noise * normal ()
                  + (uniform () < simulation->stalls ? 3 * uniform () : 0)
                  + (i == 0 ? simulation->first_costs : 0))
             * (side == SIDE_A ? simulation->speedup : 1));
      costs[side] = (struct costs){
        { time, time * (1 + simulation->waiting * uniform ()), 1 }
      };
    }
  return NULL;
}

struct outcomes
{
  unsigned verdicts[VERDICT_SLOWER + 1];
  unsigned misses; /* The interval did not hold the truth.  */
  size_t rounds;
};

/* Each trial looks after every round, for up to a thousand.  */
static struct outcomes
run_trials (struct simulation simulation, unsigned trials)
{
  struct outcomes outcomes = { 0 };
  for (unsigned i = 0; i < trials; i++)
    {
      const struct timing_options options = { .seed = random_next () | 1 };
      SCOPED (timing) timing = { 0 };
      simulation.level = 0;
      CHECK_OK (timing_init (&timing, &options, simulate_round, &simulation));
      outcomes.verdicts[timing.speedup.verdict]++;
      outcomes.misses += (simulation.speedup < timing.speedup.low
                          || simulation.speedup > timing.speedup.high);
      outcomes.rounds += timing.speedup.rounds;
    }
  return outcomes;
}

TEST (copies_are_called_different_in_at_most_one_trial_of_twenty)
{
  static const struct simulation machines[]
      = { { .speedup = 1, .noise = 0.3 },
          { .speedup = 1, .noise = 0.05, .stalls = 0.3 },
          { .speedup = 1, .noise = 0.01, .wandering = 0.1 },
          { .speedup = 1, .noise = 0.02, .first_costs = 0.5 },
          /* Here the time that is judged changes back and forth.  */
          { .speedup = 1, .noise = 0.3, .waiting = 18 } };
  for (size_t i = 0; i < ARRAY_SIZE (machines); i++)
    {
      random_seed (i);
      CHECK (run_trials (machines[i], TRIALS).misses <= TRIALS / 20);
    }
}

TEST (a_true_difference_is_found_soon_and_lies_in_the_interval)
{
  struct outcomes faster = run_trials (
      (struct simulation){ .speedup = 1.1, .noise = 0.05, .stalls = 0.05 },
      TRIALS);
  CHECK_EQ (faster.verdicts[VERDICT_FASTER], TRIALS);
  CHECK (faster.misses <= TRIALS / 20);
  CHECK (faster.rounds < (size_t)25 * TRIALS);
  struct outcomes slower = run_trials (
      (struct simulation){ .speedup = 0.97, .noise = 0.02 }, TRIALS);
  CHECK_EQ (slower.verdicts[VERDICT_SLOWER], TRIALS);
}

TEST (on_a_quiet_machine_near_copies_are_soon_left_unclear)
{
  struct outcomes outcomes = run_trials (
      (struct simulation){ .speedup = 1.004, .noise = 0.001 }, TRIALS);
  CHECK_EQ (outcomes.verdicts[VERDICT_UNCLEAR], TRIALS);
  CHECK_EQ (outcomes.rounds, 8 * TRIALS);
}

/* The odds are 27 after seven like tosses and 50 after eight; with one of the
   other kind, 29 after twelve and 51 after thirteen.  */
TEST (the_fewest_rounds_that_decide)
{
  for (int dissent = 0; dissent <= 1; dissent++)
    {
      AUTO_ARRAY double *ratios = NULL;
      ratios_add (&ratios, dissent ? 0.5 : 2);
      while (speedup_of (ratios).verdict == VERDICT_UNCLEAR)
        ratios_add (&ratios, 2);
      CHECK_EQ (arrlen (ratios), dissent ? 13 : 8);
      CHECK_NEAR (speedup_of (ratios).median, 2, 1e-9);
    }
}
