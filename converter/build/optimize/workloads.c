/* Measuring the workloads that a build is judged on.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/optimize/workloads.h"

#include "common/util/base.h"

#include <math.h>

struct workloads
workloads_to_judge (struct job *job)
{
  const struct optimize_request *request = job->request;
  const char *log = folder_file (&job->folder, "timing.log");
  struct workloads workloads
      = { .options = &request->timing,
          .step = { .name = request->test ? "test" : "training",
                    .log = request->timing.metric ? log : job_log (job, log),
                    .variables = job->second.variables },
          .server = job->server };
  workloads.server.start.variables = job->second.variables;
  if (request->test)
    arrput (workloads.parts,
            ((struct workload){ request->test, { .times = 1 } }));
  else
    ARRAY_FOR_EACH (training, request->trainings)
      arrput (workloads.parts, *training);
  return workloads;
}

void
workloads_deinit (struct workloads *workloads)
{
  arrfree (workloads->parts);
}

static struct error *
run_part (const struct workloads *workloads, const char *command,
          struct costs *costs)
{
  struct shell_step step = workloads->step;
  step.command = command;
  struct step_times times;
  struct error *err = (workloads->server.start.command
                           ? server_time (&workloads->server, &step, &times)
                           : step_run (&step, &times));
  return err ? err : costs_of_step (workloads->options, &step, times, costs);
}

/* As in the profile, parts that count so many times add up, and a share holds
   whatever the part's length.  So shares are powers: a part with a tenth that
   gets 10% faster makes the whole 1% faster.  */
struct error *
workloads_run (const struct workloads *workloads, struct costs *costs)
{
  struct costs sum = { 0 };
  double rest = 1;
  *costs = (struct costs){ { 1, 1, 1 } };
  ARRAY_FOR_EACH (part, workloads->parts)
    {
      struct costs own;
      struct error *err = run_part (workloads, part->command, &own);
      if (err)
        return err;
      rest -= part->weight.percent / 100;
      for (int i = 0; i < N_QUANTITIES; i++)
        {
          costs->of[i] *= pow (own.of[i], part->weight.percent / 100);
          sum.of[i] += own.of[i] * (double)part->weight.times;
        }
    }
  for (int i = 0; i < N_QUANTITIES; i++)
    if (sum.of[i] > 0)
      costs->of[i] *= pow (sum.of[i], rest);
  return NULL;
}
