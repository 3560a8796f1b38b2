/* How close counts from plain samples are to those from branch records.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_SCORE_H
#define AFDO_SCORE_H

#include "converter/estimate/function-table.h"

/* All but the last two are shares of 1.  An overlap is the weight that two
   distributions have in common.  */
enum measure
{
  MEASURE_BLOCKS,      /* The overlap of all blocks.  */
  MEASURE_WITHIN,      /* Its mean within functions, by their true weight.  */
  MEASURE_ENTRIES,     /* The overlap of function entries.  */
  MEASURE_PROBABILITY, /* The mean error at executed conditional jumps.  */
  /* Of the executions of hot jumps that clearly favour one way, those whose
     estimates do not.  */
  MEASURE_WRONG_WAY,
  MEASURE_MISSED,   /* The true weight of the blocks estimated far too low.  */
  MEASURE_INVENTED, /* The estimated weight of those that never ran.  */
  MEASURE_COVERED,  /* The true weight of those within their margins.  */
  MEASURE_TARGETS,  /* The indirect calls whose target is guessed right.  */
  MEASURE_FALSE_TARGETS, /* The guessed ones that did not happen.  */
  /* These weigh code by the square root of its count, so that a few hot loops
     do not decide them.  */
  MEASURE_LOG_ERROR, /* The mean logarithmic error of a block.  */
  MEASURE_LOSS,      /* What fitting lowers: that and the other errors.  */
  N_MEASURES
};

extern const char *const measure_names[N_MEASURES];

struct score
{
  double of[N_MEASURES];
  unsigned n_reversed; /* The jumps that go the wrong way.  */
  unsigned n_blocks;   /* Those that ran.  */
};

/* Compare the two kinds of counts in the functions of TABLE.  */
struct score score_counts (const struct function_table *table);

#endif
