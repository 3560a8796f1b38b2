/* Putting the records of a perf.data file into the order of time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/perf/queue.h"

#include "common/util/base.h"

/* When the queue holds this many bytes, its older half is delivered.  Rounds
   can be long on a large machine, but they end; files without them would
   always fill the queue.  */
#define LIMIT_WITH_ROUNDS ((size_t)256 << 20)
#define LIMIT_WITHOUT_ROUNDS ((size_t)12 << 20)

struct queued_record
{
  uint64_t time;
  const char *file;
  uint64_t base;
  uint32_t body_at; /* In BODIES.  It also breaks ties, by arrival.  */
  uint32_t type;
  uint16_t size, misc;
};

static int
compare_times (const void *left, const void *right)
{
  const struct queued_record *a = left, *b = right;
  return a->time != b->time ? COMPARE (a->time, b->time)
                            : COMPARE (a->body_at, b->body_at);
}

static void
sort_records (struct perf_queue *queue)
{
  if (queue->out_of_order)
    ARRAY_SORT (queue->records, compare_times);
  queue->out_of_order = false;
}

/* Append the SIZE bytes at BODY to *BODIES, and return where they are.  */
static uint32_t
store_body (unsigned char **bodies, const void *body, size_t size)
{
  size_t at = arrlenu (*bodies);
  /* The spare byte gives even an empty body a place of its own.  */
  memcpy (arraddnptr (*bodies, size + 1), body, size);
  return at;
}

/* Deliver the first COUNT of the sorted records, and keep the rest.  */
static struct error *
deliver_first (struct perf_queue *queue, size_t count)
{
  if (count == 0)
    return NULL;
  for (size_t i = 0; i < count; i++)
    {
      const struct queued_record *queued = &queue->records[i];
      struct perf_record record
          = { queued->type, queued->misc,
              .body = { queued->file, queued->base,
                        queue->bodies + queued->body_at, queued->size } };
      struct error *err = queue->deliver (queue->context, &record);
      if (err)
        return err;
    }

  unsigned char *old_bodies = queue->bodies;
  queue->bodies = queue->spare_bodies;
  arrdeln (queue->records, 0, count);
  ARRAY_FOR_EACH (queued, queue->records)
    queued->body_at = store_body (&queue->bodies, old_bodies + queued->body_at,
                                  queued->size);
  arrdeln (old_bodies, 0, arrlenu (old_bodies));
  queue->spare_bodies = old_bodies;
  return NULL;
}

static struct error *
deliver_until (struct perf_queue *queue, uint64_t time)
{
  sort_records (queue);
  size_t count = 0;
  while (count < arrlenu (queue->records)
         && queue->records[count].time <= time)
    count++;
  return deliver_first (queue, count);
}

struct error *
perf_queue_add (struct perf_queue *queue, struct perf_record *record,
                uint64_t time)
{
  if (time == 0)
    return queue->deliver (queue->context, record);

  const struct cursor *body = &record->body;
  struct queued_record queued
      = { .time = time,
          .file = body->file,
          .base = body->base,
          .body_at = store_body (&queue->bodies, body->data, body->size),
          .type = record->type,
          .size = body->size,
          .misc = record->misc };
  arrput (queue->records, queued);
  if (time < queue->latest)
    queue->out_of_order = true;
  else
    queue->latest = time;

  size_t count = arrlenu (queue->records);
  if (arrlenu (queue->bodies) + count * sizeof queued
      < (queue->has_rounds ? LIMIT_WITH_ROUNDS : LIMIT_WITHOUT_ROUNDS))
    return NULL;
  sort_records (queue);
  return deliver_first (queue, count / 2);
}

struct error *
perf_queue_end_round (struct perf_queue *queue)
{
  uint64_t settled = queue->latest_of_last_round;
  queue->latest_of_last_round = queue->latest;
  queue->has_rounds = true;
  return deliver_until (queue, settled);
}

struct error *
perf_queue_drain (struct perf_queue *queue)
{
  return deliver_until (queue, UINT64_MAX);
}

void
perf_queue_deinit (struct perf_queue *queue)
{
  arrfree (queue->records);
  arrfree (queue->bodies);
  arrfree (queue->spare_bodies);
}
