/* Score the machine counts from a recording against true ones.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/estimate/branch-counts.h"
#include "converter/estimate/timer/choice.h"
#include "converter/estimate/timer/counts.h"
#include "converter/util/command.h"
#include "testsuite/bench/cost-fit/samples.h"
#include "testsuite/bench/cost-fit/score.h"

/* Scoring takes the counts from timer samples for the estimate.  */
static void
copy_as_estimate (struct counts *to, const struct counts *from, size_t n)
{
  for (size_t i = 0; i < n; i++)
    to[i].of[EVIDENCE_TIMER] = from[i].of[EVIDENCE_BRANCH];
}

static void
estimate_from_branches (struct function_table *table,
                        const struct recorded_binary *samples)
{
  SCOPED (function_table) estimate;
  function_table_init (&estimate, table->binary, NULL);
  count_branch_records (&estimate, samples);
  ARRAY_FOR_EACH (each, estimate.functions)
    {
      const struct executed_function *from = *each;
      struct executed_function *to
          = function_table_get (table, from->code.symbol);
      copy_as_estimate (to->blocks, from->blocks, arrlenu (to->blocks));
      copy_as_estimate (to->edges, from->edges, arrlenu (to->edges));
    }
}

static void
print_score (struct binary *binary, const struct recorded_binary *truth,
             const struct recorded_binary *samples)
{
  SCOPED (function_table) table;
  function_table_init (&table, binary, NULL);
  count_branch_records (&table, truth);
  if (samples->ranges)
    estimate_from_branches (&table, samples);
  else
    {
      struct timer_model model = choose_timer_model (&table, samples);
      count_timer_samples (&table, samples, &model);
    }
  struct score score = score_counts (&table);
  printf ("{\"overlap\": %.4f, \"branch_error\": %.4f, \"reversed\": %u}\n",
          score.of[MEASURE_BLOCKS], score.of[MEASURE_PROBABILITY],
          score.n_reversed);
}

static struct error *
score_files (const char *program, const char *truth_path, const char *path)
{
  SCOPED (recording) truth = { 0 };
  SCOPED (recording) recording = { 0 };
  const struct recorded_binary *true_samples = NULL, *samples = NULL;
  struct binary *binary;
  struct error *err;
  if ((err = read_samples (program, truth_path, &truth, &true_samples))
      || (err = read_samples (program, path, &recording, &samples))
      || (err = binary_open (program, NULL, &binary)))
    return err;
  print_score (binary, true_samples, samples);
  binary_close (binary);
  return NULL;
}

int
main (int argc, char **argv)
{
  return command_finish (
      argc == 4 ? score_files (argv[1], argv[2], argv[3])
                : error_new ("give a binary, emulated branch records of it, "
                             "and the recording to score"));
}
