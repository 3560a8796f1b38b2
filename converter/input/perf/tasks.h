/* Following the mappings and processes of a perf.data file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_PERF_TASKS_H
#define AFDO_INPUT_PERF_TASKS_H

#include "converter/input/collector.h"
#include "converter/input/perf/records.h"

/* Pass RECORD, an MMAP, MMAP2, COMM, FORK or EXIT of that TIME, to COLLECTOR.
   Its body keeps any error in reading it.  */
struct error *perf_task_apply (struct perf_record *record, uint64_t time,
                               struct collector *collector);

/* Return whether RECORD is about a virtual machine, whose addresses are not
   ours to place.  */
bool perf_record_is_from_guest (const struct perf_record *record);

#endif
