/* What a perf.data file says about itself, before and after its data.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_PERF_HEADER_H
#define AFDO_INPUT_PERF_HEADER_H

#include "converter/input/perf/events.h"

/* The largest header, or feature that we read, that a file may have.  */
#define MAX_SECTION_SIZE ((uint64_t)64 << 20)

struct perf_header
{
  struct collector *collector; /* Is given the build ids.  */
  struct perf_events events;
  uint64_t data_start, data_end; /* DATA_END is UINT64_MAX if not known.  */
  uint64_t unread_features;      /* A mask of the first 64.  */
  bool unfinished;               /* perf was killed while recording.  */
  bool is_directory;             /* The files data.N hold more records.  */
  bool is_stat;                  /* It has counters, not samples.  */
  uint64_t n_empty_build_ids;
};

/* Read the header at the start of STREAM, and the events that it lists.  */
struct error *perf_header_init (struct perf_header *header,
                                struct collector *collector,
                                struct stream *stream);

/* Read the features that follow the data, unless that has been done.  */
struct error *perf_header_read_features (struct perf_header *header,
                                         struct stream *stream);

/* Read RECORD if it is one of those that stand for the header in a pipe.  Its
   body keeps any error.  */
void perf_header_read_record (struct perf_header *header,
                              struct perf_record *record);

/* Return a new string with the build id of SIZE bytes at BYTES in
   hexadecimal, or null if it is empty.  */
char *perf_build_id_text (const unsigned char *bytes, size_t size);

/* Return a new string with the name that the next SIZE bytes of CUR hold.  */
char *perf_take_name (struct cursor *cur, size_t size);

#endif
