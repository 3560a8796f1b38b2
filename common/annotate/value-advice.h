/* What the value histograms of a profile say for sure about a statement.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ANNOTATE_VALUE_ADVICE_H
#define AFDO_ANNOTATE_VALUE_ADVICE_H

#include "common/annotate/unit.h"
#include "common/profile/value-class.h"

/* A statement that has a size, a divisor, or the exit of a loop.  */
struct value_site
{
  uint32_t statement;
  /* The first site of the same instruction: itself, unless they are the
     quotient and the remainder of one division.  */
  uint32_t leader;
  enum value_kind kind;
  double runs; /* Of its block; for trips, of the body of the loop.  */
};

/* Overlapping moves, which serve the sizes from WIDTH to MOVES * WIDTH.  */
struct size_cover
{
  unsigned width, moves;
};

/* Shares are of the site's runs, and are 0 unless they are sure.  */
struct value_advice
{
  uint64_t value; /* The usual one.  */
  double value_share;
  double power_of_two_share;
  struct size_cover cover; /* Of most sizes; or else without moves.  */
};

/* Set the N elements of ADVICE for the SITES of FUNCTION, which is of UNIT.
   They must be all its sites, since those of one position get no advice.  */
void advise_on_values (const struct unit *unit,
                       const struct function_counts *function,
                       const struct value_site *sites, size_t n,
                       struct value_advice *advice);

/* Return the share of its runs in which a test of FUNCTION was mispredicted,
   or 0 if that is not known.  The first of the N STATEMENTS is the test, and
   the rest depend on it.  */
double misprediction_rate (const struct unit *unit,
                           const struct function_counts *function,
                           const uint32_t *statements, size_t n);

/* Print the histograms that the profile has for FUNCTION.  */
void dump_value_histograms (const struct function_counts *function,
                            FILE *stream);

#endif
