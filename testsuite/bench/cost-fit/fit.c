/* Fitting the constants of the timer model.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/bench/cost-fit/fit.h"

#include "common/util/base.h"

#include <math.h>

/* A constant moves by this factor while the loss falls by this much, but only
   so often, which keeps the table plausible.  */
#define FIT_FACTOR 1.5
#define FIT_LEAST_GAIN 0.001
#define FIT_MAX_MOVES 3

/* A program in which fewer blocks ran counts for less.  */
#define FULL_WEIGHT_BLOCKS 500

struct fit
{
  struct program *programs;
  struct timer_model *model;
  double loss;
};

static double
mean_loss (struct program *programs, const struct timer_model *model)
{
  double sum = 0, weights = 0;
  ARRAY_FOR_EACH (program, programs)
    {
      struct score score = score_program (program, model);
      double weight
          = sqrt (fmin ((double)score.n_blocks / FULL_WEIGHT_BLOCKS, 1));
      sum += weight * score.of[MEASURE_LOSS];
      weights += weight;
    }
  return sum / weights;
}

/* Multiply *CONSTANT by FACTOR while that helps.  Return whether it did.  */
static bool
move_constant (struct fit *fit, double *constant, double factor)
{
  for (int moves = 0; moves < FIT_MAX_MOVES; moves++)
    {
      double before = *constant;
      *constant *= factor;
      double loss = mean_loss (fit->programs, fit->model);
      if (loss > fit->loss - FIT_LEAST_GAIN)
        {
          *constant = before;
          return moves > 0;
        }
      fit->loss = loss;
    }
  return true;
}

static double
fit_constant (struct fit *fit, double *constant)
{
  if (!move_constant (fit, constant, FIT_FACTOR))
    move_constant (fit, constant, 1 / FIT_FACTOR);
  return *constant;
}

static void
fit_cost (struct fit *fit, struct cost *cost)
{
  printf ("{ %.2g, ", fit_constant (fit, &cost->cycles));
  printf ("%.2g, ", fit_constant (fit, &cost->overlap));
  printf ("%.2g }, ", fit_constant (fit, &cost->stall));
}

void
fit_model (struct program *programs, struct timer_model *model)
{
  struct fit fit = { programs, model, mean_loss (programs, model) };
  printf (".costs = { ");
  for (int i = 0; i < N_COST_CLASSES; i++)
    fit_cost (&fit, &model->costs[i]);
  printf ("},\n.fetch = ");
  fit_cost (&fit, &model->fetch);
  printf ("\n.misprediction = ");
  fit_cost (&fit, &model->misprediction);
  printf ("\n.recovery = ");
  fit_cost (&fit, &model->recovery);
  printf ("\n.call_recovery = ");
  fit_cost (&fit, &model->call_recovery);
  printf ("\n.indirection = ");
  fit_cost (&fit, &model->indirection);
  printf ("\n.guesses = { ");
  for (int i = 0; i < N_EDGE_CLASSES; i++)
    printf ("%.2g, ", fit_constant (&fit, &model->guesses[i]));
  printf ("},\n.raw_guess = %.2g,\n", fit_constant (&fit, &model->raw_guess));
  printf (".predicted_guess = %.2g,\n",
          fit_constant (&fit, &model->predicted_guess));
  printf (".waiting_odds = %.2g,\n",
          fit_constant (&fit, &model->waiting_odds));
  printf (".correlation = %.2g\n", fit_constant (&fit, &model->correlation));
}
