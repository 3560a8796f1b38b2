/* Putting perf's records into the order of time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/perf/queue.h"
#include "testsuite/support/check.h"

struct deliveries
{
  uint64_t count, last_time;
};

/* Each body starts with the time of its record.  */
static struct error *
check_order (void *context, struct perf_record *record)
{
  struct deliveries *seen = context;
  uint64_t time = load_u64 (record->body.data);
  CHECK (time >= seen->last_time);
  *seen = (struct deliveries){ seen->count + 1, time };
  return NULL;
}

static void
add (struct perf_queue *queue, uint64_t time, size_t size)
{
  static uint64_t body[1024];
  body[0] = htole64 (time);
  struct perf_record record
      = { .body = { .data = (unsigned char *)body, .size = size } };
  CHECK_OK (perf_queue_add (queue, &record, time));
}

TEST (records_that_lag_a_round_are_put_in_order)
{
  struct deliveries seen = { 0 };
  SCOPED (perf_queue) queue = { check_order, .context = &seen };
  for (uint64_t round = 1; round <= 100; round++)
    {
      for (int i = 0; i < 50; i++)
        add (&queue, 100 * round + random_below (200), 8 + random_below (99));
      CHECK_OK (perf_queue_end_round (&queue));
      CHECK (seen.count + 100 >= 50 * round);
    }
  CHECK_OK (perf_queue_drain (&queue));
  CHECK_EQ (seen.count, 5000);
}

TEST (without_rounds_the_queue_stays_bounded)
{
  struct deliveries seen = { 0 };
  SCOPED (perf_queue) queue = { check_order, .context = &seen };
  for (uint64_t i = 1; i <= 5000; i++)
    {
      add (&queue, i + random_below (100), 8192);
      CHECK (i - seen.count < 2000);
    }
  CHECK_OK (perf_queue_drain (&queue));
  CHECK_EQ (seen.count, 5000);
}
