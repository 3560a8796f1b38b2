/* How often each machine block ran.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_EXECUTION_H
#define AFDO_ESTIMATE_EXECUTION_H

#include "converter/estimate/function-table.h"
#include "converter/estimate/timer/model.h"

/* The arrays are stb arrays.  */
struct execution
{
  struct evidence_total totals[N_EVIDENCES];
  /* By address: the functions that ran, and all their clones.  */
  struct executed_function *functions;
  struct loss *losses;
  struct timer_model timer_model; /* Set if there are plain samples.  */
};

/* Work out from SAMPLES how often the code of BINARY ran.  */
void execution_init (struct execution *execution, struct binary *binary,
                     const struct recorded_binary *samples);
void execution_deinit (struct execution *execution);

#endif
