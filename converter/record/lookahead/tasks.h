/* Finding the threads that are running, without tracing them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_TASKS_H
#define AFDO_RECORD_LOOKAHEAD_TASKS_H

#include "common/util/map.h"
#include "converter/record/lookahead/images.h"
#include "converter/record/lookahead/memory.h"
#include "converter/record/lookahead/page-history.h"
#include "converter/record/lookahead/proc.h"
#include "converter/record/lookahead/protocol.h"

enum task_role
{
  TASK_RECORDED,
  TASK_PARENT, /* Only what it starts is recorded.  */
  TASK_IGNORED
};

/* A process.  */
struct task
{
  pid_t pid;
  enum task_role role;
  struct thread_status status; /* Of its main thread.  */
  bool has_ended, was_refused;
  const struct image *program; /* When last seen; it may be null.  */
  int64_t first_seen;
  bool has_debugger_parent;
  int64_t owed_time; /* In user space, that no path stands for yet.  */

  struct memory memory;
  struct page_use *page_history; /* An stb array.  */
  struct block_functions block_functions;
  /* The file and the code_hash with which its mappings were last written.  */
  uint64_t written_file;
  uint32_t written_hash;
};

struct task_thread
{
  struct task *task;
  pid_t tid;
  int processor;
  bool is_young;     /* It may well end within a millisecond.  */
  double share;      /* The part of that which it gets.  */
  double user_share; /* The part of its time that is not the kernel's.  */
  int64_t time;      /* The processor time that a sample of it stands for.  */
};

/* The times, from "schedstat", that a thread ran and waited to run.  */
struct run_times
{
  pid_t tid;
  uint64_t running, waiting;
  double share;  /* Of running, just before those times.  */
  uint64_t seen; /* The time that it had run when it was last found.  */
};

/* A zeroed set is empty.  */
struct tasks
{
  struct task **all; /* An stb array, parents first.  */
  struct images images;
  uint64_t n_spared; /* How often a thread was left for another tracer.  */
  struct map owed_by_program; /* The owed time of processes that have ended. */
  struct run_times times[1024]; /* By the thread's id.  */
};

/* Add the process PID, and those that it starts from now on.  For
   TASK_PARENT, add its present children too.  */
void tasks_add (struct tasks *tasks, pid_t pid, enum task_role role);

/* Find new and ended processes.  Return an stb array of the threads that can
   run, in the order of their processors, each with its likely part of the
   INTERVAL between scans, and of the DELAY that came on top of that.  */
struct task_thread *tasks_scan (struct tasks *tasks, int64_t interval,
                                int64_t delay);

/* Whether THREAD can still run, and will not be wanted by a tracer of its
   own.  This is the last thing to ask before it is stopped.  */
bool tasks_is_ready (struct tasks *tasks, struct task_thread thread);

/* Free the process at INDEX.  */
void tasks_remove (struct tasks *tasks, size_t index);

void tasks_deinit (struct tasks *tasks);

#endif
