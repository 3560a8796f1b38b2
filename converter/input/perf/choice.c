/* Choosing which events of a perf.data file to use.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/perf/events.h"

#include "common/util/error.h"
#include "converter/input/event-name.h"

/* Return whether ATTR counts what the kernel does, such as page faults.  */
static bool
counts_kernel_events (const struct perf_event_attr *attr)
{
  return (attr->type == PERF_TYPE_TRACEPOINT
          || (attr->type == PERF_TYPE_SOFTWARE
              && attr->config > PERF_COUNT_SW_TASK_CLOCK));
}

/* Return how good a source of samples EVENT is; 0 if it is none.  */
static int
preference (const struct perf_event *event)
{
  const struct perf_event_attr *attr = &event->attr;
  if (attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_DUMMY)
    return 0;
  if (perf_event_has_ranges (event))
    return 4;
  /* In a group, only the leader may have a period.  */
  if (!attr->sample_period)
    return 1;
  return counts_kernel_events (attr) ? 2 : 3;
}

/* Return whether A and B are one event on two kinds of core.  */
static bool
same_on_other_cores (const struct perf_event *a, const struct perf_event *b)
{
  AUTO_FREE char *stem = event_name_stem (a->name);
  bool other_pmu = (a->attr.type != b->attr.type
                    || a->attr.config >> 32 != b->attr.config >> 32);
  return other_pmu && preference (a) == preference (b)
         && event_name_matches (b->name, stem);
}

static struct error *
no_such_event (const struct perf_events *events,
               const struct collector *collector)
{
  AUTO_FREE char *names = NULL;
  ARRAY_FOR_EACH (event, events->all)
    names = reconcat (names, names ? names : "", names ? ", " : "",
                      (*event)->name, NULL);
  return error_new ("%s: no event is named '%s'; give --event one of: %s",
                    collector->name, collector->options->event, names);
}

bool
perf_event_is_wanted (const struct perf_event *event,
                      const struct collector *collector)
{
  const char *wanted = collector->options->event;
  return !wanted || event_name_matches (event->name, wanted);
}

struct error *
perf_events_check (const struct perf_events *events,
                   const struct collector *collector)
{
  if (!events->all)
    return error_new ("%s: samples come before any event" DAMAGED,
                      collector->name);
  ARRAY_FOR_EACH (event, events->all)
    if (perf_event_is_wanted (*event, collector))
      return NULL;
  return no_such_event (events, collector);
}

static bool
is_better (const struct perf_event *a, const struct perf_event *b)
{
  return preference (a) != preference (b) ? preference (a) > preference (b)
                                          : a->index < b->index;
}

/* Return whether OTHER is EVENT, or adds up with it.  */
static bool
goes_with (const struct perf_event *other, const struct perf_event *event,
           const struct collector *collector)
{
  return other == event
         || (same_on_other_cores (event, other)
             && perf_event_is_wanted (other, collector));
}

bool
perf_events_judge (struct perf_events *events, struct perf_event *event,
                   const struct collector *collector)
{
  event->judged = true;
  if (event->chosen || !perf_event_is_wanted (event, collector))
    return false;
  /* The first of them stands for all, whichever core ran first.  */
  struct perf_event **first = events->all;
  while (!goes_with (*first, event, collector))
    first++;
  if (events->best && !is_better (*first, events->best))
    return false;
  events->best = *first;
  ARRAY_FOR_EACH (other, events->all)
    (*other)->chosen = goes_with (*other, event, collector);
  return true;
}

void
perf_events_describe (const struct perf_events *events,
                      struct collector *collector)
{
  const struct perf_event *best = events->best;
  if (!best)
    return;
  collector->unit = event_name_unit (best->name);
  /* The kernel accepts precise_ip on its own events, and ignores it.  */
  collector->precise
      = best->attr.precise_ip > 0 && best->attr.type != PERF_TYPE_SOFTWARE;
  if (best->attr.sample_type & PERF_SAMPLE_BRANCH_STACK
      && !perf_event_has_ranges (best))
    collector_warn (collector,
                    "its branch records leave out some kinds of branch, so "
                    "only the sampled addresses are used; record with -b");
}
