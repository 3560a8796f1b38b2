/* The kinds of sampling that perf can do, and which of them works here.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_PERF_METHOD_H
#define AFDO_RECORD_PERF_METHOD_H

#include "converter/record/record.h"

enum method_kind
{
  METHOD_BRANCH_STACK, /* The last taken branches, with each sample.  */
  METHOD_BRANCH_TRACE, /* Single branches, outside the samples.  */
  METHOD_CYCLES,
  METHOD_TIMER
};

struct method
{
  const char *name;
  enum method_kind kind;
  const char *event;
  /* Events between samples, for a training run.  0 to sample by frequency.  */
  uint64_t period;
  /* If the event takes no frequency, about how often a busy processor counts
     it in a second; else 0.  */
  uint64_t events_per_second;
};

/* A null-terminated command line, which owns its words.  */
struct perf_command
{
  char **words;
};

/* Start COMMAND with the options that record what REQUEST asks by METHOD.  */
void perf_command_init (struct perf_command *command, const char *perf,
                        const struct method *method,
                        const struct record_request *request);
void perf_command_add (struct perf_command *command, const char *format, ...)
    __attribute__ ((format (printf, 2, 3)));
void perf_command_deinit (struct perf_command *command);

/* Set *CHOSEN to the best method that REQUEST allows and that the program PERF
   can use here.  */
struct error *method_choose (const char *perf,
                             const struct record_request *request,
                             const struct method **chosen);

/* Return whether PERF and the kernel can give each mapping its build id.  */
bool perf_has_buildid_mmap (const char *perf);

/* Say that METHOD was chosen for REQUEST, and why.  */
void method_announce (const struct method *method,
                      const struct record_request *request);

#endif
