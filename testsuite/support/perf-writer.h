/* Laying out the records of a perf.data file, in any of its forms.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PERF_WRITER_H
#define AFDO_PERF_WRITER_H

#include "testsuite/support/bytes.h"

#include <linux/perf_event.h>
#include <stdbool.h>

/* The id of an event is this plus its index.  */
#define FIRST_ID 100

struct written_event
{
  char *name;
  struct perf_event_attr attr;
};

/* Zero it to start.  It is for programs that write one file and exit.  */
struct perf_writer
{
  struct written_event *events; /* An stb array, which the caller fills.  */
  bool is_pipe;

  bytes data, build_ids;
  bytes unpacked; /* The records that wait to be compressed.  */
  uint32_t packed_type;
  struct ZSTD_CCtx_s *encoder;
};

/* From now on, pack the kernel's records in records of TYPE.  */
void perf_writer_compress (struct perf_writer *writer, uint32_t type);

/* Each of these adds a record.  BODY is what follows its header.  */
void perf_writer_add (struct perf_writer *writer, uint32_t type, uint16_t misc,
                      bytes body);
void perf_writer_add_build_id (struct perf_writer *writer, uint16_t misc,
                               bytes body);
void perf_writer_add_trace (struct perf_writer *writer, bytes body,
                            bytes payload);

/* Return the whole file.  WRITER must have an event.  */
bytes perf_writer_finish (struct perf_writer *writer);

#endif
