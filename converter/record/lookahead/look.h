/* One look ahead: from a stopped thread to its samples.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_LOOK_H
#define AFDO_RECORD_LOOKAHEAD_LOOK_H

#include "converter/record/lookahead/account.h"
#include "converter/record/lookahead/call-stacks.h"
#include "converter/record/lookahead/engine-process.h"
#include "converter/record/lookahead/remainders.h"
#include "converter/record/lookahead/stop.h"
#include "converter/record/lookahead/writer.h"

/* All that lasts from one look to the next.  */
struct looker
{
  struct cpu_registers registers;
  struct sample_writer writer;
  struct engine engine;
  struct remainders remainders;
  struct stack_reader stacks;
  struct look_account account;
  struct branch_path path;
  struct memory_latencies latencies;
  uint32_t budget; /* The cost of the next whole path.  */
  /* A bit for each recent stop, set if the thread came from the kernel.  */
  uint32_t kernel_stops;
  int64_t max_pause;
  bool has_spare_processor; /* In this round.  */
  int64_t pause_cost;       /* What a pause has lately cost the program.  */
};

/* Do what need not wait until a thread of TASK has stopped.  Its regions must
   have been listed.  */
void look_prepare (struct looker *looker, struct task *task,
                   const struct images *images);

/* Record the path ahead of THREAD, which has come to STOP, and release it.  */
void look (struct looker *looker, struct task_thread thread, struct stop *stop,
           struct images *images);

/* Note that THREAD was not found at work after all.  Go by the kernel's
   account of its time, and owe the part in user space to the next path.  */
void look_missed (struct looker *looker, struct task_thread thread);

void looker_deinit (struct looker *looker);

#endif
