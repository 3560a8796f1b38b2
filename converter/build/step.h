/* Run one of the user's shell commands, and show its output if it fails.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_STEP_H
#define AFDO_BUILD_STEP_H

#include "converter/record/record.h"

struct shell_step
{
  const char *name; /* For messages, as in "the NAME command".  */
  const char *command;
  const char *log; /* The file for its output; null to let it through.  */
};

/* Run STEP with the null-terminated VARIABLES, each "NAME=VALUE", added to its
   environment.  VARIABLES may be null.  End whatever it leaves running. Unless
   SECONDS is null, let that finish its work first, and set *SECONDS to the
   processor time of all its processes.  */
struct error *step_run (const struct shell_step *step,
                        const char *const *variables, double *seconds);

/* Run STEP while recording it as REQUEST says, apart from its command.  */
struct error *step_record (const struct shell_step *step,
                           const struct record_request *request);

/* Print the output of the last run of STEP, if it was held back.  */
void step_show_output (const struct shell_step *step);

#endif
