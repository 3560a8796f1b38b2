/* Write records of our own making as a perf.data file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_PERF_FILE_H
#define AFDO_RECORD_PERF_FILE_H

#include "converter/util/output.h"

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

struct perf_file
{
  struct output output;
  bool piped;        /* In perf's form for pipes, which needs no seeking.  */
  bool is_of_kernel; /* Set this before perf_file_init.  */
  uint64_t samples;
};

/* Start the file at PATH, for samples about PERIOD taken branches apart.
   They have MORE_FIELDS, such as PERF_SAMPLE_CALLCHAIN, besides the usual.  */
struct error *perf_file_init (struct perf_file *file, const char *path,
                              uint64_t period, uint64_t more_fields);

/* Add the record that starts with HEADER, as it is.  */
void perf_file_write (struct perf_file *file,
                      const struct perf_event_header *header);

struct error *perf_file_commit (struct perf_file *file);
void perf_file_deinit (struct perf_file *file);

struct elf_file;
struct mapping_record;

/* Give MAPPING the build id of FILE, if that has one which fits.  */
void mapping_set_build_id (struct mapping_record *mapping,
                           const struct elf_file *file);

#endif
