/* Joining samples to the user call stacks that the kernel writes later.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_PERF_DEFERRED_H
#define AFDO_INPUT_PERF_DEFERRED_H

#include "converter/input/collector.h"
#include "converter/input/perf/records.h"

/* The kernel may put off unwinding a thread until that returns to user space.
   The call stacks of its samples then end in a cookie, which a later record
   repeats with the user frames.  Zero all but COLLECTOR to start.  */
struct perf_deferred
{
  struct collector *collector;
  struct waiting_sample *waiting; /* An stb array, oldest first.  */
};

/* Pass SAMPLE to the collector, as soon as its call stack is whole.  */
void perf_deferred_add (struct perf_deferred *deferred,
                        const struct sample *sample);

/* Apply the BODY of a RECORD_CALLCHAIN_DEFERRED.  BODY keeps any error.  */
void perf_deferred_join (struct perf_deferred *deferred, struct cursor *body);

/* Pass on the samples of PID, or all for ANY_PID, with the frames that they
   have.  */
void perf_deferred_flush (struct perf_deferred *deferred, uint32_t pid);

void perf_deferred_deinit (struct perf_deferred *deferred);

#endif
