/* Choosing the moments to look ahead, and the threads.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_SAMPLER_H
#define AFDO_RECORD_LOOKAHEAD_SAMPLER_H

#include "converter/record/lookahead/look.h"

#include <signal.h>

/* A thread that has been asked to stop.  */
struct awaited
{
  struct task_thread thread;
  struct stop stop;
  int64_t since;
};

struct sampler
{
  struct looker looker;
  struct tasks tasks;
  struct awaited *awaited; /* An stb array.  */

  double slow_down;  /* The percentage that is allowed.  */
  int64_t interval;  /* A thread's processor time between its looks.  */
  int64_t scan_time; /* What a scan has lately taken.  */
  int64_t
      intrusion; /* What a look has lately cost its thread before the pause. */
  int64_t start_time, last_scan, next_round;
  int64_t wait, mean_wait; /* For that round.  */
  unsigned short random[3];

  /* EVENTS is readable when the other two are: when there is work.  */
  int events, timer, child_signals;
  sigset_t old_mask;
};

/* Prepare to carry out REQUEST, and open its file.  */
struct error *sampler_init (struct sampler *sampler,
                            const struct record_request *request);

/* Start to sample the tasks.  Children should be started before this.  */
struct error *sampler_start (struct sampler *sampler);

/* Do the work that there is.  */
struct error *sampler_work (struct sampler *sampler);

/* Whether any process is left to record.  */
bool sampler_has_tasks (const struct sampler *sampler);

/* Let all threads go.  */
void sampler_finish (struct sampler *sampler);

void sampler_deinit (struct sampler *sampler);

#endif
