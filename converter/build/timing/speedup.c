/* A speed-up, its interval and its verdict, from paired runs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* This is a sequential sign test, which assumes nothing of the noise.  Each
   round's ratio falls above the true median as a fair coin falls heads.  The
   likelihood of the tosses for a coin of unknown bias, over that for a fair
   one, is then a martingale that starts at 1.  By Ville's inequality, it ever
   reaches N with a chance of at most 1/N.  The interval holds the medians for
   which it is below N.  */

#include "converter/build/timing/speedup.h"

#include "common/util/base.h"

#include <math.h>

/* N.  It is twice the 20 that is promised, as either of two times may be the
   one that is judged.  */
#define DECISIVE_ODDS 40

/* Two copies of one file can differ by this factor in every round, through
   where they lie in memory.  No number of rounds averages that out.  */
#define PLACEMENT_BIAS 1.005

/* A difference that is surely below this factor is not worth more rounds.  */
#define NEGLIGIBLE_RATIO 1.015

const char *const verdict_names[] = { [VERDICT_UNCLEAR] = "unclear",
                                      [VERDICT_FASTER] = "faster",
                                      [VERDICT_SLOWER] = "slower" };

void
ratios_add (double **ratios, double ratio)
{
  size_t index = PARTITION_POINT (i, arrlenu (*ratios), (*ratios)[i] < ratio);
  arrins (*ratios, index, ratio);
}

/* Whether so many HEADS and TAILS are not of a fair coin.  The unknown bias
   has Jeffreys's prior, Beta (1/2, 1/2).  */
static bool
is_biased (double heads, double tails)
{
  double log_likelihood = (lgamma (heads + 0.5) + lgamma (tails + 0.5)
                           - lgamma (heads + tails + 1) - log (M_PI));
  return log_likelihood + (heads + tails) * M_LN2 >= log (DECISIVE_ODDS);
}

struct speedup
speedup_of (const double *ratios)
{
  size_t n = arrlenu (ratios);
  /* At least this many ratios lie on each side of the true median.  */
  size_t fewest
      = PARTITION_POINT (k, n / 2, is_biased ((double)k, (double)(n - k)));
  struct speedup speedup
      = { .rounds = n,
          .median = sqrt (ratios[(n - 1) / 2] * ratios[n / 2]),
          .low = fewest ? ratios[fewest - 1] / PLACEMENT_BIAS : 0,
          .high = fewest ? ratios[n - fewest] * PLACEMENT_BIAS : INFINITY };
  speedup.verdict = (speedup.low > 1    ? VERDICT_FASTER
                     : speedup.high < 1 ? VERDICT_SLOWER
                                        : VERDICT_UNCLEAR);
  speedup.is_negligible = (speedup.high < NEGLIGIBLE_RATIO
                           && speedup.low > 1 / NEGLIGIBLE_RATIO);
  return speedup;
}

static double
percent_gain (double ratio)
{
  return 100 * (ratio - 1);
}

void
speedup_print (const struct speedup *speedup, const char *quantity,
               FILE *stream)
{
  fprintf (stream, "speed-up: %+.1f%% in %s (median of %zu paired run%s",
           percent_gain (speedup->median), quantity, speedup->rounds,
           speedup->rounds == 1 ? "" : "s");
  if (isfinite (speedup->high))
    fprintf (stream, ", surely from %+.1f%% to %+.1f%%",
             percent_gain (speedup->low), percent_gain (speedup->high));
  fputs (")\n", stream);
}

void
speedup_print_verdict (const struct speedup *speedup, const char *subject,
                       FILE *stream)
{
  const char *name = verdict_names[speedup->verdict];
  if (speedup->verdict != VERDICT_UNCLEAR)
    fprintf (stream, "verdict:  %s is %s\n", subject, name);
  else if (speedup->is_negligible)
    fprintf (stream, "verdict:  %s; any difference is under %.1f%%\n", name,
             percent_gain (fmax (speedup->high, 1 / speedup->low)));
  else
    fprintf (stream,
             "verdict:  %s; more runs or a quieter machine might tell\n",
             name);
}
