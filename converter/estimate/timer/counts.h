/* Counts of machine blocks, edges and calls from plain samples.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_TIMER_COUNTS_H
#define AFDO_ESTIMATE_TIMER_COUNTS_H

#include "converter/estimate/function-table.h"
#include "converter/estimate/timer/model.h"

/* Give TABLE's functions the sampled addresses of SAMPLES.  */
void place_timer_samples (struct function_table *table,
                          const struct recorded_binary *samples);

/* Set the EVIDENCE_TIMER counts of TABLE's functions from those.  */
void count_timer_samples (struct function_table *table,
                          const struct timer_model *model);

/* Likewise for FUNCTION alone, with no regard to its callers and callees.  */
void count_timer_samples_alone (struct executed_function *function,
                                const struct timer_model *model);

#endif
