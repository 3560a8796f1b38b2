/* One look ahead: from a stopped thread to its samples.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/look.h"

#include "common/util/base.h"
#include "converter/record/lookahead/block-functions.h"
#include "converter/record/lookahead/clock.h"
#include "converter/record/lookahead/fixup.h"
#include "converter/record/lookahead/latencies.h"

#include <sys/param.h>

#define MIN_SHARE_WITHOUT_WAITING 0.7

/* If a pause takes longer, we were held up, and the next need not wait.  */
#define MAX_PAUSE_COST (20 * MILLISECOND)

static struct call_site
call_site_at (const struct task *task, uint32_t number, uint64_t address)
{
  return (struct call_site){ task->program, number, address % COPY_PAGE_SIZE };
}

/* Return the budget for THREAD, which was found in user space.  */
static struct budgets
earn_budget (struct looker *looker, struct task_thread thread)
{
  int64_t time = thread.time + thread.task->owed_time;
  thread.task->owed_time = 0;
  writer_note_time (&looker->writer, cpu_program_counter (&looker->registers),
                    time);
  return (struct budgets){
    1, { { looker->budget, budget_period (looker->budget, time) } }
  };
}

void
look_missed (struct looker *looker, struct task_thread thread)
{
  int64_t owed = (int64_t)((double)thread.time * thread.user_share);
  thread.task->owed_time += owed;
  writer_note_time (&looker->writer, 0, thread.time - owed);
}

/* Note that THREAD was found on its way out of the kernel.  A woken thread
   waits for a processor as it LEAVES_CALL, so if it often waits, that tells
   nothing.  */
static void
note_kernel_stop (struct looker *looker, struct task_thread thread,
                  bool leaves_call)
{
  if (leaves_call && thread.share < MIN_SHARE_WITHOUT_WAITING)
    look_missed (looker, thread);
  else
    writer_note_time (&looker->writer, 0, thread.time);
}

/* See to the system call that the thread may be in, and return the budgets to
   spend on the path ahead.  Time in the kernel earns none.  */
static struct budgets
find_budgets (struct looker *looker, struct task_thread thread,
              const struct stop *stop)
{
  struct task *task = thread.task;
  const struct budgets none = { 0 };
  const struct cpu_registers *registers = &looker->registers;
  if (stop->state == STOP_FOR_JOB_CONTROL
      || !cpu_read_registers (stop->tid, &looker->registers))
    return none;
  bool can_follow = (memory_open (&task->memory, stop->tid)
                     && stop->state == STOP_AS_ASKED && looker->engine.pid);
  struct system_call call;
  bool leaves_call = cpu_leaves_system_call (registers, &call);
  bool leaves_kernel = leaves_call || cpu_leaves_fault (registers);
  looker->kernel_stops = looker->kernel_stops << 1 | leaves_kernel;
  if (!leaves_kernel)
    return can_follow ? earn_budget (looker, thread) : none;
  note_kernel_stop (looker, thread, leaves_call);
  if (!leaves_call)
    return none;
  if (!fixup_system_call (stop->tid, registers, &call, &task->memory)
      || !can_follow)
    return none;
  return remainders_take (
      &looker->remainders,
      call_site_at (task, call.number, cpu_program_counter (registers)));
}

static void
follow_thread (struct looker *looker, struct task *task,
               const struct budgets *budgets, const struct images *images,
               int64_t deadline)
{
  block_functions_update (&task->block_functions, &task->memory, images);
  struct engine_request request
      = { .registers = &looker->registers,
          .memory = &task->memory,
          .deadline = deadline,
          .history = task->page_history,
          .block_functions = &task->block_functions,
          .latencies = looker->latencies,
          .has_spare_processor = looker->has_spare_processor };
  for (uint32_t i = 0; i < budgets->n; i++)
    request.budget = MAX (request.budget, budgets->each[i].cost);
  if (looker->writer.request->stacks)
    stack_reader_copy (&looker->stacks, &task->memory, &looker->registers);
  engine_follow (&looker->engine, &request);
}

/* Write as much of the path as BUDGET pays for, and keep what is left.  */
static void
spend (struct looker *looker, struct stretch stretch, struct budget budget,
       struct images *images)
{
  const struct branch_path *path = &looker->path;
  size_t within = PARTITION_POINT (i, path->n_branches,
                                   path->branches[i].cost < budget.cost);
  stretch.period = budget.period;
  stretch.n_branches = MIN (within + 1, path->n_branches);
  /* The values are those of the whole path.  */
  stretch.n_values
      = stretch.n_branches == path->n_branches ? path->n_values : 0;
  writer_add (&looker->writer, &stretch, images);
  if (path->end == END_SYSTEM_CALL && path->cost < budget.cost)
    remainders_add (
        &looker->remainders,
        call_site_at (stretch.thread.task, path->end_number,
                      path->end_address),
        (struct budget){ budget.cost - path->cost, budget.period });
}

static void
record_path (struct looker *looker, struct task_thread thread,
             const struct budgets *budgets, struct images *images)
{
  struct task *task = thread.task;
  if (!engine_take_path (&looker->engine, &task->memory, &looker->path))
    {
      looker->account.engine_failures++;
      return;
    }
  look_account_add_path (&looker->account, &looker->path);
  looker->budget = budget_adapt (looker->budget, looker->path.end,
                                 budget_usual (looker->writer.request));
  AUTO_ARRAY uint64_t *pages = engine_used_pages (&looker->engine);
  page_history_add (&task->page_history, pages);
  AUTO_ARRAY uint64_t *callers
      = (looker->writer.request->stacks
             ? stack_reader_unwind (&looker->stacks, &task->memory, images)
             : NULL);
  const struct stretch stretch = { .thread = thread,
                                   .branches = looker->path.branches,
                                   .values = looker->path.values,
                                   .callers = callers };
  for (uint32_t i = 0; i < budgets->n; i++)
    spend (looker, stretch, budgets->each[i], images);
}

/* Return the time by which the cost of a pause is measured.  On a busy machine
   other threads run meanwhile, so only our own work is lost.  */
static int64_t
cost_clock (const struct looker *looker)
{
  if (looker->has_spare_processor)
    return clock_now ();
  return clock_read (CLOCK_THREAD_CPUTIME_ID)
         + engine_processor_time (&looker->engine);
}

void
look_prepare (struct looker *looker, struct task *task,
              const struct images *images)
{
  if (!looker->engine.pid || !task->page_history
      || !memory_open (&task->memory, task->memory.tid))
    return;
  block_functions_update (&task->block_functions, &task->memory, images);
  engine_prepare (&looker->engine, &task->memory, task->page_history);
  memory_close (&task->memory);
}

void
look (struct looker *looker, struct task_thread thread, struct stop *stop,
      struct images *images)
{
  struct task *task = thread.task;
  int64_t start = clock_now (), used = cost_clock (looker);
  struct budgets budgets = find_budgets (looker, thread, stop);
  if (budgets.n)
    follow_thread (looker, task, &budgets, images, start + looker->max_pause);
  look_account_add_pause (&looker->account, clock_now () - start);
  /* Once released, the thread may take our processor.  */
  int64_t cost = cost_clock (looker) - used;
  clock_smooth (&looker->pause_cost, MIN (cost, MAX_PAUSE_COST));
  stop_release (stop);
  memory_close (&task->memory);
  /* This may start a thread, which must not lengthen a pause.  */
  looker->latencies = latencies_for (memory_resident_size (&task->memory));
  if (budgets.n)
    record_path (looker, thread, &budgets, images);
}

void
looker_deinit (struct looker *looker)
{
  writer_deinit (&looker->writer);
  engine_deinit (&looker->engine);
  remainders_deinit (&looker->remainders);
  stack_reader_deinit (&looker->stacks);
  look_account_deinit (&looker->account);
}
