/* Tests of finding the threads that run.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/tasks.h"

#include "common/util/base.h"
#include "converter/record/lookahead/clock.h"
#include "testsuite/support/check.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* Scan the process PID, and have it end owing MORE than it owes then, which is
   returned.  */
static int64_t
owed_by (struct tasks *tasks, pid_t pid, int64_t more)
{
  tasks_add (tasks, pid, TASK_RECORDED);
  struct task_thread *found = tasks_scan (tasks, MILLISECOND, 0);
  arrfree (found);
  int64_t owed = tasks->all[0]->owed_time;
  tasks->all[0]->owed_time += more;
  tasks_remove (tasks, 0);
  return owed;
}

static int64_t
owed_by_new_child (struct tasks *tasks)
{
  pid_t pid = fork ();
  if (pid == 0)
    for (alarm (10);;)
      continue;
  int64_t owed = owed_by (tasks, pid, 0);
  kill (pid, SIGKILL);
  waitpid (pid, NULL, 0);
  return owed;
}

TEST (only_a_young_process_stands_in_for_one_that_ended)
{
  SCOPED (tasks) tasks = { 0 };
  while (clock_read (CLOCK_THREAD_CPUTIME_ID) < 30 * MILLISECOND)
    continue;
  CHECK_EQ (owed_by (&tasks, getpid (), SECOND), 0);
  CHECK_EQ (owed_by (&tasks, getpid (), 0), 0);
  /* On a busy machine, a child may be old before we get to it.  */
  int64_t owed = 0;
  for (int tries = 0; tries < 100 && !owed; tries++)
    owed = owed_by_new_child (&tasks);
  CHECK_EQ (owed, SECOND);
}
