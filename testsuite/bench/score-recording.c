/* Score the machine counts from a recording against true ones.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/estimate/branch-counts.h"
#include "converter/util/command.h"
#include "testsuite/bench/cost-fit/program.h"
#include "testsuite/bench/cost-fit/samples.h"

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
print_score (const char *name, struct score score)
{
  printf ("\"%s\": {\"overlap\": %.4f, \"branch_error\": %.4f, "
          "\"wrong_way\": %.4f, \"reversed\": %u}",
          name, score.of[MEASURE_BLOCKS], score.of[MEASURE_PROBABILITY],
          score.of[MEASURE_WRONG_WAY], score.n_reversed);
}

static struct error *
score_files (const char *path, const char *truth_path,
             const char *recording_path)
{
  SCOPED (program) program = { 0 };
  SCOPED (recording) recording = { 0 };
  const struct recorded_binary *samples = NULL;
  struct error *err;
  if ((err = read_samples (path, recording_path, &recording, &samples))
      || (err = program_init (&program, path, recording_path, truth_path)))
    return err;
  putchar ('{');
  if (samples->ranges)
    {
      estimate_from_branches (&program.table, samples);
      print_score ("estimate", score_counts (&program.table));
    }
  else
    {
      print_score ("raw", score_program (&program, NULL));
      fputs (", ", stdout);
      print_score ("estimate", score_program (&program, &default_timer_model));
    }
  puts ("}");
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
