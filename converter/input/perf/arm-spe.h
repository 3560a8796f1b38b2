/* Decoding the packets of Arm's Statistical Profiling Extension.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_PERF_ARM_SPE_H
#define AFDO_INPUT_PERF_ARM_SPE_H

#include "converter/input/perf/events.h"

/* SPE samples single operations.  They carry no usable time, so they wait here
   until the mappings that came with them are known.  Zero it to start.  */
struct arm_spe
{
  struct spe_operation *operations; /* An stb array.  */
  uint64_t period;
  bool only_branches;
};

/* Return the one among EVENTS that made the trace, or null.  */
const struct perf_event *arm_spe_event (const struct perf_events *events);

/* Prepare for the trace of EVENT, or return why that cannot serve.  */
struct error *arm_spe_start (struct arm_spe *spe,
                             const struct perf_event *event,
                             struct collector *collector);

/* Tell COLLECTOR what the samples that it was given count.  */
void arm_spe_describe (const struct arm_spe *spe, struct collector *collector);

/* Decode the payload that follows the RECORD_AUXTRACE with BODY in STREAM.
   BODY keeps any error.  */
void arm_spe_read (struct arm_spe *spe, struct cursor *body,
                   struct stream *stream, struct collector *collector);

/* Pass the waiting operations to COLLECTOR.  */
void arm_spe_flush (struct arm_spe *spe, struct collector *collector);

#endif
