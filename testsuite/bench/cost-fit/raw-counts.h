/* Counts that take the samples at face value, to compare estimates with.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RAW_COUNTS_H
#define AFDO_RAW_COUNTS_H

#include "converter/estimate/function-table.h"

/* Set the EVIDENCE_TIMER count of each block of TABLE to its mean samples for
   an instruction, and divide each branch as its sides say.  */
void count_raw_samples (struct function_table *table);

#endif
