/* Choosing which events of a perf.data file to use.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/perf-events.h"

#include "common/error.h"
#include "converter/input/event-name.h"

/* Return how good a source of samples EVENT is; 0 if it is none.  */
static int
merit (const struct perf_event *event)
{
  const struct perf_event_attr *attr = &event->attr;
  if (attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_DUMMY)
    return 0;
  if (perf_event_has_ranges (event))
    return 3;
  /* In a group, only the leader may have a period.  */
  return attr->sample_period ? 2 : 1;
}

/* Return whether A and B are one event on two kinds of core.  */
static bool
same_on_other_cores (const struct perf_event *a, const struct perf_event *b)
{
  AUTO_FREE char *stem = event_name_stem (a->name);
  bool other_pmu = (a->attr.type != b->attr.type
                    || a->attr.config >> 32 != b->attr.config >> 32);
  return other_pmu && merit (a) == merit (b)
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

struct error *
perf_events_choose (struct perf_events *events,
                    const struct collector *collector)
{
  if (!events->all)
    return error_new ("%s: samples come before any event" DAMAGED,
                      collector->name);
  const char *wanted = collector->options->event;
  struct perf_event *best = NULL;
  ARRAY_FOR_EACH (event, events->all)
    if ((!wanted || event_name_matches ((*event)->name, wanted))
        && (!best || merit (*event) > merit (best)))
      best = *event;
  if (!best)
    return no_such_event (events, collector);

  ARRAY_FOR_EACH (event, events->all)
    (*event)->chosen
        = (*event == best
           || (same_on_other_cores (best, *event)
               && (!wanted || event_name_matches ((*event)->name, wanted))));
  events->best = best;
  return NULL;
}

void
perf_events_describe (const struct perf_events *events,
                      struct collector *collector)
{
  const struct perf_event *best = events->best;
  if (!best)
    return;
  collector->unit = event_name_unit (best->name);
  collector->precise = best->attr.precise_ip > 0;
  if (best->attr.sample_type & PERF_SAMPLE_BRANCH_STACK
      && !perf_event_has_ranges (best))
    collector_warn (collector,
                    "its branch records leave out some kinds of branch, so "
                    "only the sampled addresses are used; record with -b");
}
