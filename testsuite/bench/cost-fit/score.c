/* How close counts from plain samples are to those from branch records.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/bench/cost-fit/score.h"

#include "common/util/base.h"

#include <math.h>

/* Blocks with less than this share of all weight count as equally cold.  */
#define COLD_SHARE 3e-6

/* What an error of probability or overlap weighs in the loss, beside a
 * logarithm.  */
#define SHARE_WEIGHT 3

/* A block is missed if its estimate is this many times too low.  */
#define MISS_FACTOR 30

/* Taking hot code for cold does this much more harm than the reverse.  */
#define UNDERESTIMATE_WEIGHT 2

/* A conditional jump is hot with this share of all their executions, and
   clearly favours a way that it goes this much more often than the other.  */
#define HOT_SHARE 1e-3
#define CLEAR_ODDS 2

const char *const measure_names[N_MEASURES] = {
  "blocks",   "within",  "entries", "prob",  "wrongway", "missed",
  "invented", "covered", "targets", "false", "log",      "loss",
};

struct pair
{
  double truth, estimate;
};

struct mean
{
  double sum, weight;
};

struct clear_jump
{
  double count;
  bool is_reversed;
};

struct scorer
{
  struct pair blocks, entries; /* The totals.  */
  struct mean means[N_MEASURES];
  struct clear_jump *clear_jumps; /* An stb array.  */
  unsigned n_blocks;
};

static struct pair
pair_of (const struct counts *counts)
{
  return (struct pair){ (double)counts->of[EVIDENCE_BRANCH],
                        (double)counts->of[EVIDENCE_TIMER] };
}

static void
pair_add (struct pair *sum, struct pair pair)
{
  sum->truth += pair.truth;
  sum->estimate += pair.estimate;
}

static double
ratio (double part, double whole)
{
  return whole > 0 ? part / whole : 0;
}

static struct pair
share_of (const struct counts *counts, struct pair total)
{
  struct pair pair = pair_of (counts);
  return (struct pair){ ratio (pair.truth, total.truth),
                        ratio (pair.estimate, total.estimate) };
}

static void
note (struct scorer *scorer, enum measure measure, double value, double weight)
{
  scorer->means[measure].sum += value * weight;
  scorer->means[measure].weight += weight;
}

/* Note how much of the truth in SHARE its estimate covers.  */
static void
note_overlap (struct scorer *scorer, enum measure measure, struct pair share,
              double weight)
{
  note (scorer, measure, fmin (ratio (share.estimate, share.truth), 1),
        weight);
}

static struct pair
total_of_blocks (const struct executed_function *function)
{
  struct pair total = { 0 };
  ARRAY_FOR_EACH (block, function->blocks)
    pair_add (&total, pair_of (block));
  return total;
}

static void
score_blocks (struct scorer *scorer, const struct executed_function *function)
{
  struct pair total = total_of_blocks (function);
  ARRAY_FOR_EACH (block, function->blocks)
    {
      struct pair share = share_of (block, scorer->blocks);
      note_overlap (scorer, MEASURE_BLOCKS, share, share.truth);
      note_overlap (scorer, MEASURE_WITHIN, share_of (block, total),
                    share.truth);
      note (scorer, MEASURE_MISSED, share.estimate * MISS_FACTOR < share.truth,
            share.truth);
      double factor
          = 1 + ratio ((double)block->margin, pair_of (block).estimate);
      note (scorer, MEASURE_COVERED,
            share.truth <= share.estimate * factor
                && share.estimate <= share.truth * factor,
            share.truth);
      scorer->n_blocks += share.truth > 0;
      note (scorer, MEASURE_INVENTED, share.truth == 0, share.estimate);

      double error = fabs (
          log ((share.estimate + COLD_SHARE) / (share.truth + COLD_SHARE)));
      if (share.estimate < share.truth)
        error *= UNDERESTIMATE_WEIGHT;
      struct mean *mean = &scorer->means[MEASURE_LOG_ERROR];
      mean->sum += error * sqrt (fmax (share.truth, share.estimate));
      mean->weight += sqrt (share.truth);
    }
}

static void
score_jumps (struct scorer *scorer, const struct executed_function *function)
{
  const struct machine_function *code = &function->code;
  for (size_t i = 0; i + 1 < arrlenu (code->edges); i++)
    {
      uint32_t src = code->edges[i].src;
      if (code->edges[i + 1].src != src
          || last_instruction (code, src)->control != CONTROL_CONDITIONAL)
        continue;
      struct pair total = pair_of (&function->edges[i]);
      pair_add (&total, pair_of (&function->edges[i + 1]));
      struct pair share = share_of (&function->edges[i], total);
      if (total.estimate == 0)
        share.estimate = 0.5;

      double error = fabs (share.estimate - share.truth);
      double lead = 2 * share.truth - 1;
      note (scorer, MEASURE_PROBABILITY, error, total.truth);
      note (scorer, MEASURE_LOSS, error, sqrt (total.truth));
      if (fabs (lead) * (CLEAR_ODDS + 1) >= CLEAR_ODDS - 1)
        arrput (scorer->clear_jumps,
                ((struct clear_jump){ total.truth,
                                      lead * (share.estimate - 0.5) <= 0 }));
    }
}

static void
score_targets (struct scorer *scorer, const struct executed_function *function)
{
  ARRAY_FOR_EACH (call, function->calls)
    {
      if (!instruction_is_indirect (
              &function->code.instructions[call->instruction]))
        continue;
      struct pair pair = pair_of (&call->counts);
      note (scorer, MEASURE_TARGETS, pair.estimate > 0, pair.truth);
      note (scorer, MEASURE_FALSE_TARGETS, pair.truth == 0, pair.estimate);
    }
}

struct score
score_counts (const struct function_table *table)
{
  struct scorer scorer = { 0 };
  ARRAY_FOR_EACH (function, table->functions)
    {
      pair_add (&scorer.blocks, total_of_blocks (*function));
      pair_add (&scorer.entries, pair_of (&(*function)->entry));
    }
  ARRAY_FOR_EACH (function, table->functions)
    {
      struct pair entry = share_of (&(*function)->entry, scorer.entries);
      note_overlap (&scorer, MEASURE_ENTRIES, entry, entry.truth);
      score_blocks (&scorer, *function);
      score_jumps (&scorer, *function);
      score_targets (&scorer, *function);
    }

  struct score score = { .n_blocks = scorer.n_blocks };
  ARRAY_FOR_EACH (jump, scorer.clear_jumps)
    if (jump->count >= HOT_SHARE * scorer.means[MEASURE_PROBABILITY].weight)
      {
        note (&scorer, MEASURE_WRONG_WAY, jump->is_reversed, jump->count);
        score.n_reversed += jump->is_reversed;
      }
  arrfree (scorer.clear_jumps);
  for (int i = 0; i < N_MEASURES; i++)
    score.of[i] = ratio (scorer.means[i].sum, scorer.means[i].weight);
  score.of[MEASURE_LOSS]
      = score.of[MEASURE_LOG_ERROR]
        + SHARE_WEIGHT
              * (score.of[MEASURE_LOSS] + score.of[MEASURE_PROBABILITY] + 1
                 - score.of[MEASURE_BLOCKS])
        + score.of[MEASURE_WRONG_WAY];
  return score;
}
