/* What perf.data adds to the kernel's definitions, for reading and writing.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_PERF_FORMAT_H
#define AFDO_INPUT_PERF_FORMAT_H

#include <stdint.h>

#define PERF_MAGIC "PERFILE2"
#define PERF_MAGIC_SWAPPED "2ELIFREP"

struct perf_section
{
  uint64_t offset, size;
};

/* A pipe has only the first two fields.  */
struct perf_file_header
{
  char magic[8];
  uint64_t size, event_size;
  struct perf_section events, data, unused;
  uint64_t features[4];
};

#define PIPE_HEADER_SIZE 16

/* Newer than some systems' headers.  */
#define RECORD_CALLCHAIN_DEFERRED 22

/* The records that perf adds to the kernel's.  */
enum
{
  RECORD_ATTR = 64,
  RECORD_TRACING_DATA = 66,
  RECORD_BUILD_ID = 67,
  RECORD_FINISHED_ROUND = 68,
  RECORD_AUXTRACE_INFO = 70,
  RECORD_AUXTRACE = 71,
  RECORD_STAT = 76,
  RECORD_EVENT_UPDATE = 78,
  RECORD_FEATURE = 80,
  RECORD_COMPRESSED = 81,
  RECORD_COMPRESSED2 = 83
};

#define RECORD_HEADER_SIZE 8

#endif
