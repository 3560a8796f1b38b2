/* Finding the threads that are running, without tracing them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/tasks.h"

#include "common/util/base.h"
#include "converter/record/lookahead/clock.h"

#include <dirent.h>
#include <sys/param.h>

/* The share of a processor that a thread gets is measured over so much of its
   time.  The kernel's figures lag by a turn, so less would not do.  */
#define SHARE_PERIOD (20 * MILLISECOND)

/* A thread is young until it has run for so long.  */
#define YOUTH (5 * MILLISECOND)

/* A thread can have only one tracer.  So a process that a debugger starts is
   left alone for this long, for the debugger to take it.  */
#define DEBUGGER_HEAD_START SECOND

/* LeakSanitizer traces its process as that ends, which a young one may do at
   any moment.  */
#define LEAK_CHECKER_MIN_AGE (200 * MILLISECOND)

static struct task *
find_task (const struct tasks *tasks, pid_t pid)
{
  ARRAY_FOR_EACH (task, tasks->all)
    if ((*task)->pid == pid && !(*task)->has_ended)
      return *task;
  return NULL;
}

static struct task *
new_task (struct tasks *tasks, pid_t pid, enum task_role role)
{
  struct task *task = XCNEW (struct task);
  *task = (struct task){
    .pid = pid, .role = role, .first_seen = clock_now (), .memory.pid = pid
  };
  arrput (tasks->all, task);
  return task;
}

static void
find_program (struct tasks *tasks, struct task *task, pid_t tid)
{
  AUTO_FREE char *path = xasprintf ("/proc/%d/exe", tid);
  task->program = images_find (&tasks->images, path, 0);
}

/* Add, in ROLE, the new children of the thread TID of PARENT.  */
static void
add_children (struct tasks *tasks, struct task *parent, pid_t tid,
              enum task_role role)
{
  AUTO_FREE char *list = proc_read ("%d/task/%d/children", parent->pid, tid);
  pid_t pid;
  for (char *rest = list; rest && (pid = (pid_t)strtol (rest, &rest, 10)) > 0;)
    {
      if (find_task (tasks, pid))
        continue;
      struct task *child = new_task (tasks, pid, role);
      if (parent->role == TASK_RECORDED)
        find_program (tasks, parent, tid);
      child->has_debugger_parent
          = parent->program && parent->program->calls_ptrace;
    }
}

/* Return the ids of the threads of TASK, as an stb array.  */
static pid_t *
list_threads (const struct task *task)
{
  pid_t *tids = NULL;
  if (task->status.n_threads == 1)
    {
      arrput (tids, task->pid);
      return tids;
    }
  AUTO_FREE char *path = xasprintf ("/proc/%d/task", task->pid);
  DIR *directory = opendir (path);
  if (!directory)
    return NULL;
  for (struct dirent *entry; (entry = readdir (directory));)
    if (*entry->d_name != '.')
      arrput (tids, (pid_t)strtol (entry->d_name, NULL, 10));
  closedir (directory);
  return tids;
}

void
tasks_add (struct tasks *tasks, pid_t pid, enum task_role role)
{
  struct task *task = find_task (tasks, pid);
  task = task ? task : new_task (tasks, pid, role);
  task->role = role;
  AUTO_ARRAY pid_t *tids = role == TASK_RECORDED ? list_threads (task) : NULL;
  ARRAY_FOR_EACH (tid, tids)
    add_children (tasks, task, *tid, TASK_IGNORED);
}

static int
compare_processors (const void *first, const void *second)
{
  const struct task_thread *a = first, *b = second;
  return COMPARE (a->processor, b->processor);
}

/* THREADS are in the order of their processors.  */
static int
count_on_processor (const struct task_thread *threads, int processor)
{
  size_t n = arrlenu (threads);
  return (int)(PARTITION_POINT (i, n, threads[i].processor <= processor)
               - PARTITION_POINT (i, n, threads[i].processor < processor));
}

/* The kernel calls a thread running even while it waits for a processor.  Set
   the share of such time in which THREAD has one, if N_RIVALS of ours, itself
   included, want that.  Return how long it has run since it was last found. */
static int64_t
find_share (struct tasks *tasks, struct task_thread *thread, int n_rivals)
{
  pid_t tid = thread->tid;
  AUTO_FREE char *text = proc_read ("%d/schedstat", tid);
  char *rest = text;
  struct run_times now = { .tid = tid };
  now.running = text ? strtoull (rest, &rest, 10) : 0;
  now.waiting = text ? strtoull (rest, &rest, 10) : 0;
  thread->is_young = text && now.running < YOUTH;

  struct run_times *last = &tasks->times[tid % ARRAY_SIZE (tasks->times)];
  if (last->tid != tid || last->seen > now.running)
    *last = (struct run_times){ .tid = tid };
  int64_t progress = (int64_t)(now.running - last->seen);
  double running = (double)(now.running - last->running);
  double total = running + (double)(now.waiting - last->waiting);
  now.share = running > 0 ? running / total : 1;
  if (running >= SHARE_PERIOD)
    *last = now;
  last->seen = now.running;
  double share = last->share > 0 ? last->share : n_rivals > 1 ? 1 : now.share;
  thread->share = MIN (share, 1.0 / n_rivals);
  return progress;
}

/* Return whether THREAD can run, and if so describe it.  */
static bool
find_runnable (struct task_thread *thread)
{
  const struct task *task = thread->task;
  struct thread_status status = task->status;
  if ((thread->tid != task->pid
       && !proc_read_thread (task->pid, thread->tid, &status))
      || status.state != 'R')
    return false;
  thread->processor = status.processor;
  thread->user_share = ((double)status.user_ticks + 0.5)
                       / (double)(status.user_ticks + status.kernel_ticks + 1);
  return true;
}

static bool
update_status (struct task *task)
{
  uint64_t start_time = task->status.start_time;
  /* The id may have gone to another process.  A thread that execs takes over
     the start time.  */
  return (proc_read_thread (task->pid, task->pid, &task->status)
          && (!start_time || start_time == task->status.start_time)
          && (task->status.state != 'Z' || task->status.n_threads > 1));
}

/* Add the threads of TASK that can run to *RUNNABLE.  */
static void
scan_task (struct tasks *tasks, struct task *task,
           struct task_thread **runnable)
{
  task->has_ended = task->has_ended || !update_status (task);
  if (task->has_ended || task->role == TASK_IGNORED)
    return;
  AUTO_ARRAY pid_t *tids = list_threads (task);
  ARRAY_FOR_EACH (tid, tids)
    {
      add_children (tasks, task, *tid, TASK_RECORDED);
      struct task_thread thread = { .task = task, .tid = *tid };
      if (task->role == TASK_RECORDED && find_runnable (&thread))
        {
          find_program (tasks, task, *tid);
          arrput (*runnable, thread);
        }
    }
}

/* Whether a debugger among the tasks may be about to trace TASK.  */
static bool
may_be_wanted (const struct task *task, bool debugger_runs)
{
  return (
      (task->has_debugger_parent
       && clock_now () - task->first_seen < DEBUGGER_HEAD_START)
      || (debugger_runs && !(task->program && task->program->calls_ptrace)));
}

/* Short processes often end before they can be stopped.  The next young one of
   the same program stands in for them.  */
static void
bequeath_owed_time (struct tasks *tasks, const struct task *task)
{
  void **owed = map_slot_pointer (&tasks->owed_by_program, task->program);
  *owed = (void *)((intptr_t)*owed + task->owed_time);
}

static void
inherit_owed_time (struct tasks *tasks, struct task *task)
{
  void **owed = map_slot_pointer (&tasks->owed_by_program, task->program);
  task->owed_time += (intptr_t)*owed;
  *owed = NULL;
}

struct task_thread *
tasks_scan (struct tasks *tasks, int64_t interval, int64_t delay)
{
  AUTO_ARRAY struct task_thread *runnable = NULL;
  for (size_t i = 0; i < arrlenu (tasks->all); i++)
    scan_task (tasks, tasks->all[i], &runnable);
  ARRAY_SORT (runnable, compare_processors);

  bool debugger_runs = false;
  ARRAY_FOR_EACH (thread, runnable)
    debugger_runs
        |= thread->task->program && thread->task->program->calls_ptrace;
  struct task_thread *chosen = NULL;
  ARRAY_FOR_EACH (thread, runnable)
    if (may_be_wanted (thread->task, debugger_runs))
      tasks->n_spared++;
    else
      {
        int64_t progress = find_share (
            tasks, thread, count_on_processor (runnable, thread->processor));
        /* We may be late because we were suspended, together with it.  */
        thread->time
            = ((int64_t)((double)interval * thread->share)
               + MIN ((int64_t)((double)delay * thread->share), progress));
        if (thread->is_young)
          inherit_owed_time (tasks, thread->task);
        arrput (chosen, *thread);
      }
  return chosen;
}

/* LeakSanitizer traces from a child, which any thread may start while we hold
   another.  */
static bool
may_check_leaks_now (const struct task *task, unsigned n_threads)
{
  if (!task->program || !task->program->checks_leaks)
    return false;
  if (n_threads > 1 || clock_now () - task->first_seen < LEAK_CHECKER_MIN_AGE)
    return true;
  AUTO_FREE char *children
      = proc_read ("%d/task/%d/children", task->pid, task->pid);
  return !children || *children;
}

bool
tasks_is_ready (struct tasks *tasks, struct task_thread thread)
{
  const struct image *program = thread.task->program;
  find_program (tasks, thread.task, thread.tid);
  struct thread_status status;
  if (thread.task->program != program
      || !proc_read_thread (thread.task->pid, thread.tid, &status)
      || status.state != 'R')
    return false;
  bool is_spared = may_check_leaks_now (thread.task, status.n_threads);
  tasks->n_spared += is_spared;
  return !is_spared;
}

void
tasks_remove (struct tasks *tasks, size_t index)
{
  struct task *task = tasks->all[index];
  bequeath_owed_time (tasks, task);
  memory_deinit (&task->memory);
  arrfree (task->page_history);
  free (task);
  arrdel (tasks->all, index);
}

void
tasks_deinit (struct tasks *tasks)
{
  while (arrlen (tasks->all) > 0)
    tasks_remove (tasks, arrlenu (tasks->all) - 1);
  arrfree (tasks->all);
  map_deinit (&tasks->owed_by_program);
  images_deinit (&tasks->images);
}
