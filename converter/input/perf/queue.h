/* Putting the records of a perf.data file into the order of time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_PERF_QUEUE_H
#define AFDO_INPUT_PERF_QUEUE_H

#include "converter/input/perf/records.h"

/* perf empties one processor's buffer after another, so a sample can come
   before the mapping that it needs.  When a round of that ends, nothing can
   follow that is older than the end of the round before.

   Zero all but the first two members to start.  */
struct perf_queue
{
  struct error *(*deliver) (void *context, struct perf_record *record);
  void *context;

  struct queued_record *records; /* An stb array.  */
  bool out_of_order;
  unsigned char *bodies, *spare_bodies; /* Stb arrays.  */
  bool has_rounds;
  uint64_t latest, latest_of_last_round;
};

/* Each of these returns the first error from DELIVER.  */

/* Deliver a copy of RECORD in its turn; at once if TIME is 0.  */
struct error *perf_queue_add (struct perf_queue *queue,
                              struct perf_record *record, uint64_t time);
struct error *perf_queue_end_round (struct perf_queue *queue);

/* Deliver all that is left.  */
struct error *perf_queue_drain (struct perf_queue *queue);

void perf_queue_deinit (struct perf_queue *queue);

#endif
