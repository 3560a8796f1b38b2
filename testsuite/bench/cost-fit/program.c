/* A program with its samples and its true counts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/bench/cost-fit/program.h"

#include "common/util/base.h"
#include "converter/estimate/branch-counts.h"
#include "converter/estimate/timer/choice.h"
#include "converter/estimate/timer/counts.h"
#include "testsuite/bench/cost-fit/raw-counts.h"
#include "testsuite/bench/cost-fit/samples.h"

struct error *
program_init (struct program *program, const char *path,
              const char *timer_path, const char *truth_path)
{
  *program = (struct program){ .name = xstrdup (lbasename (path)) };
  SCOPED (recording) timer = { 0 };
  SCOPED (recording) truth = { 0 };
  const struct recorded_binary *samples = NULL, *branches = NULL;
  struct binary *binary;
  struct error *err;
  if ((err = read_samples (path, timer_path, &timer, &samples))
      || (err = read_samples (path, truth_path, &truth, &branches))
      || (err = binary_open (path, NULL, &binary)))
    return err;
  /* The estimate must not learn where blocks start from the truth.  */
  function_table_init (&program->table, binary, NULL);
  count_branch_records (&program->table, branches);
  place_timer_samples (&program->table, samples);
  program->total = samples->plain;
  return NULL;
}

void
program_deinit (struct program *program)
{
  struct function_table *table = &program->table;
  free (program->name);
  if (table->binary)
    {
      function_table_deinit (table);
      binary_close (table->binary);
      return;
    }
  ARRAY_FOR_EACH (function, table->functions)
    executed_function_deinit (*function);
  ARRAY_FREE_ALL (table->functions);
}

static void
forget (struct counts *counts)
{
  *counts
      = (struct counts){ .of[EVIDENCE_BRANCH] = counts->of[EVIDENCE_BRANCH] };
}

static void
forget_estimate (struct executed_function *function)
{
  forget (&function->entry);
  ARRAY_FOR_EACH (block, function->blocks)
    forget (block);
  ARRAY_FOR_EACH (edge, function->edges)
    forget (edge);
  ARRAY_FOR_EACH (call, function->calls)
    forget (&call->counts);
}

static void
estimate (struct program *program, struct timer_model model)
{
  struct function_table *table = &program->table;
  struct timer_model chosen = choose_timer_model (table, &program->total);
  model.is_precise = chosen.is_precise;
  model.hides_edges = chosen.hides_edges;
  if (table->binary)
    count_timer_samples (table, &model);
  else
    ARRAY_FOR_EACH (function, table->functions)
      count_timer_samples_alone (*function, &model);
}

struct score
score_program (struct program *program, const struct timer_model *model)
{
  ARRAY_FOR_EACH (function, program->table.functions)
    forget_estimate (*function);
  if (model)
    estimate (program, *model);
  else
    count_raw_samples (&program->table);
  return score_counts (&program->table);
}
