/* Measuring the workloads that a build is judged on.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_OPTIMIZE_WORKLOADS_H
#define AFDO_BUILD_OPTIMIZE_WORKLOADS_H

#include "converter/build/optimize/job.h"

struct workloads
{
  const struct timing_options *options;
  struct workload *parts; /* An stb array.  */
  struct shell_step step; /* For any of them, but for its command.  */
  struct server_steps server;
};

/* Return the test of JOB, or else its trainings.  Whatever they compile gets
   the options of the second build.  */
struct workloads workloads_to_judge (struct job *job);
void workloads_deinit (struct workloads *workloads);

/* Run each once, and set *COSTS to what they cost together.  */
struct error *workloads_run (const struct workloads *workloads,
                             struct costs *costs);

#endif
