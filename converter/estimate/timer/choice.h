/* Which timer model suits a recording.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_TIMER_CHOICE_H
#define AFDO_ESTIMATE_TIMER_CHOICE_H

#include "converter/estimate/function-table.h"
#include "converter/estimate/timer/model.h"

/* Return the model for the plain samples of TABLE's functions, which TOTAL
   describes.  */
struct timer_model choose_timer_model (const struct function_table *table,
                                       const struct sample_total *total);

#endif
