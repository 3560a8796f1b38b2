/* Consistent counts for a body, from measurements of it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ANNOTATE_INFER_H
#define AFDO_ANNOTATE_INFER_H

#include "common/annotate/measure.h"

/* Executions, for each block and edge of a body.  */
struct tally
{
  double *blocks, *edges;
  /* The most trusted count that each block had to itself, or -1.  */
  double *measured;
};

/* Return a tally with no flow, and nothing measured.  */
struct tally tally_zero (const struct body *body);
void tally_release (struct tally *tally);

/* Add FROM to TO, and release FROM.  */
void tally_absorb (struct tally *to, struct tally *from,
                   const struct body *body);

void tally_scale (struct tally *tally, const struct body *body, double factor);

/* The count of the busiest block.  */
double tally_largest (const struct tally *tally, const struct body *body);

/* Add to WANTED that MEMBER ran COUNT times.  */
void ask_for_count (struct measurements *wanted, struct member member,
                    double count, struct trust trust);

/* Add to TALLY the PORTION of the flow through BODY that best fits
   MEASUREMENTS.  GRAIN is about the count that one sample gives.  */
void infer_counts (struct tally *tally, const struct body *body,
                   const struct measurements *measurements, double grain,
                   double portion);

/* Add to TALLY the guessed flow of ENTRIES runs of BODY.  */
void add_guessed_flow (struct tally *tally, const struct body *body,
                       double entries);

#endif
