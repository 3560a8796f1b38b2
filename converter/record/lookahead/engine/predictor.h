/* A simple branch predictor.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_PREDICTOR_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_PREDICTOR_H

#include "converter/record/lookahead/engine/cpu.h"

enum prediction
{
  PREDICTION_NONE, /* There is no choice, or the case is new.  */
  PREDICTION_RIGHT,
  PREDICTION_WRONG
};

/* Learn from STEP.  Return whether it went as it usually does after the same
   branches.  A conditional move is judged as if it were a branch.  */
enum prediction predictor_judge (const struct cpu_step *step);

#endif
