/* How much of what a profile can improve there is in the recorded code.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_PROSPECTS_H
#define AFDO_REPORT_PROSPECTS_H

#include "converter/report/block-counts.h"
#include "converter/report/table.h"

/* Executions in the code that GCC compiled.  A zeroed one has none.  */
struct prospects
{
  double instructions;
  double calls;           /* Of such code.  */
  double indirect_calls;  /* Wherever they go.  */
  double avoidable_jumps; /* Another order of blocks would fall through.  */
  double predicted_branches, missed_branches;
  struct sized_block *blocks; /* An stb array.  */
};

/* Add what COUNTS has for BINARY.  */
void prospects_add (struct prospects *prospects, struct binary *binary,
                    const struct block_counts *counts);
void prospects_deinit (struct prospects *prospects);

/* Fill TABLE with the measures, and what they mean.  OUTSIDE is the share of
   the time that is spent in other code.  */
void prospects_describe (const struct prospects *prospects, double outside,
                         struct table *table);

#endif
