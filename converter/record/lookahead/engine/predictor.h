/* A simple branch predictor.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_PREDICTOR_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_PREDICTOR_H

#include "converter/record/lookahead/engine/cpu.h"

/* Learn from STEP, which had a choice.  Return whether it went another way
   than it usually does after the same branches.  */
bool predictor_is_surprised (const struct cpu_step *step);

#endif
