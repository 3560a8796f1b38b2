/* The recorded values of each instruction.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_VALUE_COUNTS_H
#define AFDO_ESTIMATE_VALUE_COUNTS_H

#include "converter/estimate/function-table.h"

/* Give the functions of TABLE, whose blocks have been counted, the values in
   SAMPLES.  */
void count_values (struct function_table *table,
                   const struct recorded_binary *samples);

#endif
