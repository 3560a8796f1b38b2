/* Counts of machine blocks, edges and calls from samples of single branches.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_SAMPLED_BRANCHES_H
#define AFDO_ESTIMATE_SAMPLED_BRANCHES_H

#include "converter/estimate/function-table.h"

/* Set the EVIDENCE_BRANCH counts of TABLE's functions from SAMPLES, which are
   a TRACE_BRANCHES.  */
void count_sampled_branches (struct function_table *table,
                             const struct recorded_binary *samples);

#endif
