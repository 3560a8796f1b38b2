/* Run one of the user's shell commands, and show its output if it fails.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_STEP_H
#define AFDO_BUILD_STEP_H

#include "converter/record/record.h"
#include "converter/util/child.h"

struct shell_step
{
  const char *name; /* For messages, as in "the NAME command".  */
  const char *command;
  const char *log;  /* The file for its output; null to let it through.  */
  char **variables; /* An stb array of "NAME=VALUE" to add for it.  */
};

/* In seconds, over all the processes that a step starts.  */
struct step_times
{
  double processor, elapsed;
};

/* Run STEP, and end whatever it leaves running.  Unless TIMES is null, let
   that finish its work first, and set *TIMES.  */
struct error *step_run (const struct shell_step *step,
                        struct step_times *times);

/* The same in two halves, so that steps can run together.  */
struct running_step
{
  const struct shell_step *step;
  struct child child;
  double start_time;
};

struct error *running_step_init (struct running_step *running,
                                 const struct shell_step *step);
struct error *running_step_finish (struct running_step *running,
                                   struct step_times *times);
void running_step_deinit (struct running_step *running);

/* The percentage that looking ahead may cost a run that serves only to be
   recorded.  */
#define TRAINING_SLOW_DOWN 20

/* Run STEP while recording it as REQUEST says, apart from its command.  */
struct error *step_record (const struct shell_step *step,
                           const struct record_request *request);

/* Return the arguments that run STEP, as a null-terminated stb array for
   ARRAY_FREE_ALL.  */
char **step_command_line (const struct shell_step *step);

/* Return the error, if any, for a STEP that ended so, and show its output.  */
struct error *step_check (const struct shell_step *step, int status,
                          bool interrupted);

/* Print the output of the last run of STEP, if it was held back.  */
void step_show_output (const struct shell_step *step);

#endif
