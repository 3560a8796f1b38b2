/* Counting the classes of the values on a path.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_VALUES_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_VALUES_H

#include "converter/record/lookahead/engine/predictor.h"

/* Start on the path of EXCHANGE.  */
void values_start (struct exchange *exchange);

/* Count the values of STEP, which met with PREDICTION, unless it IS_DOUBTFUL.
   The path does not have its branch yet.  */
void values_observe (const struct cpu_step *step, enum prediction prediction,
                     bool is_doubtful);

#endif
