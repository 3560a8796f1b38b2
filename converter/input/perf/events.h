/* The events of a perf.data file, and the layout of their samples.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_PERF_EVENTS_H
#define AFDO_INPUT_PERF_EVENTS_H

#include "converter/input/collector.h"
#include "converter/input/perf/records.h"

#include <linux/perf_event.h>

/* The most events, and ids of them, that a file may have.  */
#define MAX_EVENTS 4096
#define MAX_EVENT_IDS (1 << 20)

/* Where a field lies, in bytes: from the start of a sample's body, or back
   from the end of another record.  */
#define FIELD_ABSENT (-1)

struct perf_event
{
  struct perf_event_attr attr;
  char *name;
  size_t index;        /* In the file.  */
  bool judged, chosen; /* It is judged at its first sample.  */
  int ip_at, pid_at, time_at, id_at, period_at;
  size_t fixed_size; /* Of the fields up to the period.  */
  int trailing_time_at, trailing_id_at;
};

/* A zeroed one has no events.  */
struct perf_events
{
  struct perf_event **all; /* An stb array.  */
  struct map by_id;
  size_t n_ids;
  const struct perf_event *best; /* Null until the choice is made.  */
};

/* Add the event whose attribute is the SIZE bytes at CUR, and return it.  On
   an error, which CUR keeps, return null.  */
struct perf_event *perf_events_add (struct perf_events *events,
                                    struct cursor *cur, size_t size);

/* Give EVENT the ids that make up the rest of CUR.  */
void perf_events_add_ids (struct perf_events *events, struct perf_event *event,
                          struct cursor *cur);

/* Return the event with that ID, or null.  */
struct perf_event *perf_events_find (const struct perf_events *events,
                                     uint64_t id);

/* Return the event that a record from the kernel belongs to, or null.  */
struct perf_event *perf_events_of (const struct perf_events *events,
                                   const struct perf_record *record);

/* Return an error if no event can be chosen.  */
struct error *perf_events_check (const struct perf_events *events,
                                 const struct collector *collector);

/* EVENT has its first sample.  Choose it, and return true, if it is better
   than those that had samples before.  */
bool perf_events_judge (struct perf_events *events, struct perf_event *event,
                        const struct collector *collector);

/* Return whether the options of COLLECTOR allow EVENT.  */
bool perf_event_is_wanted (const struct perf_event *event,
                           const struct collector *collector);

/* Tell COLLECTOR what those count.  That takes their names, which may come
   last.  */
void perf_events_describe (const struct perf_events *events,
                           struct collector *collector);

void perf_events_deinit (struct perf_events *events);

/* Return the time of a RECORD of EVENT, or 0 if it has none.  */
uint64_t perf_event_time (const struct perf_event *event,
                          const struct perf_record *record);

/* Read the BODY of a sample of EVENT.  BODY keeps any error.  */
void perf_event_read_sample (const struct perf_event *event,
                             struct cursor *body, struct sample *sample);

/* Return whether the branch records of EVENT hold every taken branch.  */
bool perf_event_has_ranges (const struct perf_event *event);

#endif
