/* Executions, for each block and edge of a body.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ANNOTATE_BODY_COUNTS_H
#define AFDO_ANNOTATE_BODY_COUNTS_H

#include "common/unit/body.h"

struct body_counts
{
  const struct body *body;
  double *blocks, *edges;
  /* The most trusted count that each block had to itself, or -1.  */
  double *measured;
  double *margins; /* Those of these counts, or 0.  */
  /* So many of the entries were added to follow the compiler's guess.  */
  double guessed_entries;
};

/* Return counts with no flow, and nothing measured.  */
struct body_counts body_counts_zero (const struct body *body);
void body_counts_deinit (struct body_counts *counts);

void body_counts_add (struct body_counts *to, const struct body_counts *from);
void body_counts_scale (struct body_counts *counts, double factor);

/* Add the guessed flow of ENTRIES runs.  */
void add_guessed_flow (struct body_counts *counts, double entries);

/* Whether those entries make up most of the count of BLOCK.  */
bool is_mostly_guessed (const struct body_counts *counts, uint32_t block);

/* The index of the block with the largest count.  */
uint32_t busiest_block (const struct body_counts *counts);

/* The counts of that block and of the entry; 0 if COUNTS is zeroed.  */
double busiest_count (const struct body_counts *counts);
double entry_count (const struct body_counts *counts);

#endif
