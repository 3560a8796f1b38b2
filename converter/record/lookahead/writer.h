/* Writing paths as the samples of perf.data files.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_WRITER_H
#define AFDO_RECORD_LOOKAHEAD_WRITER_H

#include "converter/record/lookahead/equal-periods.h"
#include "converter/record/lookahead/protocol.h"
#include "converter/record/lookahead/tasks.h"
#include "converter/record/perf-file.h"
#include "converter/record/record.h"

struct sample_writer
{
  const struct record_request *request;
  uint64_t period;
  struct perf_file file;
  struct period_equalizer equalizer;
  pid_t last_pid; /* That of the last sample.  */
  /* The times that the next sample is to carry, and where the first went.  */
  int64_t user_time, kernel_time;
  uint64_t user_address;
  uint64_t n_files;
  uint64_t samples; /* In the finished files.  */
  char **kept;      /* An stb array of their names, if they rotate.  */
};

/* A stretch of a thread's execution.  */
struct stretch
{
  struct task_thread thread;
  const struct path_branch *branches;
  size_t n_branches;
  const struct value_record *values;
  size_t n_values;
  const uint64_t *callers; /* At its start, if the request has stacks.  */
  uint64_t period;
};

/* Start the first file for REQUEST, with the usual PERIOD.  */
struct error *writer_init (struct sample_writer *writer,
                           const struct record_request *request,
                           uint64_t period);

/* Note that a thread was found at ADDRESS, or if that is 0 in the kernel, and
   that this stands for TIME.  */
void writer_note_time (struct sample_writer *writer, uint64_t address,
                       int64_t time);

void writer_add (struct sample_writer *writer, const struct stretch *stretch,
                 struct images *images);

/* Note that TASK has ended.  */
void writer_end_task (struct sample_writer *writer, const struct task *task);

/* Finish the file; for writer_rotate, start the next as well.  */
struct error *writer_commit (struct sample_writer *writer);
struct error *writer_rotate (struct sample_writer *writer);

void writer_deinit (struct sample_writer *writer);

#endif
