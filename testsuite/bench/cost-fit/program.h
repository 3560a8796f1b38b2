/* A program with its samples and its true counts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PROGRAM_H
#define AFDO_PROGRAM_H

#include "converter/estimate/timer/model.h"
#include "testsuite/bench/cost-fit/score.h"

struct program
{
  char *name;
  /* From a tally it has no binary, and only some functions.  */
  struct function_table table;
  struct sample_total total;
};

/* Read the binary PATH, with the samples in TIMER_PATH and the branch records
   in TRUTH_PATH.  */
struct error *program_init (struct program *program, const char *path,
                            const char *timer_path, const char *truth_path);
void program_deinit (struct program *program);

/* Score the counts that the converter would estimate with the constants of
   MODEL; or if that is null, the raw samples.  */
struct score score_program (struct program *program,
                            const struct timer_model *model);

#endif
