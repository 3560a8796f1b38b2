/* Counts of machine blocks, edges and calls from branch records.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_BRANCH_COUNTS_H
#define AFDO_ESTIMATE_BRANCH_COUNTS_H

#include "converter/estimate/function-table.h"

/* How much of a run the usable ranges cover.  */
struct coverage
{
  double ranges, instructions;
};

/* Set the EVIDENCE_BRANCH counts of ROSTER's functions from the ranges and
   branches of SAMPLES.  */
struct coverage count_branch_records (struct roster *roster,
                                      const struct recorded_binary *samples);

#endif
