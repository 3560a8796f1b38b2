/* Splitting the data of a perf.data file into records.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_PERF_RECORDS_H
#define AFDO_INPUT_PERF_RECORDS_H

#include "converter/input/perf/format.h"
#include "converter/input/stream.h"

#include <endian.h>
#include <string.h>

struct perf_record
{
  uint32_t type;
  uint16_t misc;
  /* Over what follows the header.  Inside compressed data, its offsets are
     counted from the record that completed this one.  */
  struct cursor body;
};

struct perf_records
{
  struct stream *stream;
  uint64_t next, end; /* Offsets.  END is UINT64_MAX if it is not known.  */
  bool cut_short;     /* The data stopped before its end, or in a record.  */
  struct error *error;

  /* All compressed records of a file continue one zstd stream.  */
  struct ZSTD_DCtx_s *decoder;
  struct cursor packed;
  unsigned char *unpacked;
  size_t unpacked_start, unpacked_end;
};

/* Read the records from where STREAM is up to the offset END.  */
void perf_records_init (struct perf_records *records, struct stream *stream,
                        uint64_t end);
void perf_records_deinit (struct perf_records *records);

/* Set *RECORD, which is valid until the next call.  Return false at the end
   or on an error.  After a RECORD_AUXTRACE, the stream is at its payload.  */
bool perf_records_next (struct perf_records *records,
                        struct perf_record *record);

/* Return the number at BYTES, which need not be aligned.  */
static inline uint64_t
load_u64 (const unsigned char *bytes)
{
  uint64_t number;
  memcpy (&number, bytes, sizeof number);
  return le64toh (number);
}

#endif
