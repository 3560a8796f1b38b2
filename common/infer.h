/* Consistent counts for a body, from measurements of it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INFER_H
#define AFDO_INFER_H

#include "common/measure.h"

/* Executions, for each block and edge of a body.  */
struct tally
{
  double *blocks, *edges;
  /* The most trusted count that each block had to itself, or -1.  */
  double *measured;
};

/* Add to TALLY the PORTION of the flow through BODY that best fits
   MEASUREMENTS.  GRAIN is about the count that one sample gives.  */
void infer_counts (struct tally *tally, const struct body *body,
                   const struct measurements *measurements, double grain,
                   double portion);

/* Add to TALLY the guessed flow of ENTRIES runs of BODY.  */
void add_guessed_flow (struct tally *tally, const struct body *body,
                       double entries);

#endif
