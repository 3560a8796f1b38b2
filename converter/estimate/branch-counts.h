/* Counts of machine blocks, edges and calls from recorded branches.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_BRANCH_COUNTS_H
#define AFDO_ESTIMATE_BRANCH_COUNTS_H

#include "converter/estimate/function-table.h"

/* How much of a run the usable ranges cover.  */
struct coverage
{
  double ranges, instructions;
};

/* Set the EVIDENCE_BRANCH counts of TABLE's functions from the ranges and
   branches of SAMPLES.  */
struct coverage count_branch_records (struct function_table *table,
                                      const struct recorded_binary *samples);

/* Add COUNT to the edge or the call that the indirect branch from SOURCE to
   TARGET is.  */
void count_indirect_branch (struct site source, struct site target,
                            uint64_t count);

/* Set the EVIDENCE_BRANCH counts of TABLE's functions from SAMPLES, which are
   a TRACE_BRANCHES.  */
void count_sampled_branches (struct function_table *table,
                             const struct recorded_binary *samples);

#endif
