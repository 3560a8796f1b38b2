/* Record branches without a PMU, by looking ahead of running threads.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/record.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/record/lookahead/clock.h"
#include "converter/record/lookahead/refusal.h"
#include "converter/record/lookahead/sampler.h"
#include "converter/util/child.h"
#include "converter/util/cleanup.h"
#include "converter/util/command.h"

#include <unistd.h>

/* Return the processes that REQUEST names, as an stb array.  */
static pid_t *
list_pids (const struct record_request *request)
{
  pid_t *pids = NULL;
  for (char *rest = (char *)request->pids; rest && *rest; rest += *rest == ',')
    {
      pid_t id = (pid_t)strtol (rest, &rest, 10);
      /* It may be that of a thread.  */
      AUTO_FREE char *status = proc_read ("%d/status", id);
      pid_t pid = (pid_t)proc_field (status, "\nTgid:", 10);
      if (pid)
        arrput (pids, pid);
    }
  return pids;
}

struct error *
record_check_lookahead (const struct record_request *request)
{
  struct error *err = refusal_for_commands ();
  AUTO_ARRAY pid_t *pids = list_pids (request);
  ARRAY_FOR_EACH (pid, pids)
    if (!err)
      err = refusal_for_process (*pid);
  SCOPED (engine) engine = { 0 };
  return err ? err : engine_start (&engine, ENGINE_PART);
}

static struct error *
start (struct sampler *sampler, struct child *child,
       const struct record_request *request)
{
  const struct child_command command
      = { .argv = request->command,
          .output = sampler->looker.writer.file.output.stream == stdout
                        ? STDERR_FILENO
                        : 0,
          .outlives_us = !request->stop_daemons };
  struct error *err = NULL;
  if (request->command)
    err = child_init (child, &command);
  else
    child_init_none (child);
  if (err)
    return err;

  AUTO_ARRAY pid_t *pids = list_pids (request);
  ARRAY_FOR_EACH (pid, pids)
    tasks_add (&sampler->tasks, *pid, TASK_RECORDED);
  if (!request->pids)
    tasks_add (&sampler->tasks, child->reaper->pid, TASK_PARENT);
  child_limit_time (request->duration);
  return sampler_start (sampler);
}

/* Sample until CHILD ends; or if there is none, until a signal comes or all
   the tasks have ended.  */
static struct error *
sample (struct sampler *sampler, struct child *child,
        const struct record_request *request)
{
  struct sample_writer *writer = &sampler->looker.writer;
  int64_t file_start = clock_now ();
  struct error *err = NULL;
  while (!err && !ferror (writer->file.output.stream)
         && (request->command || sampler_has_tasks (sampler))
         && child_wait (child, sampler->events))
    {
      err = sampler_work (sampler);
      if (!err && request->rotate
          && clock_now () - file_start >= (int64_t)request->rotate * SECOND)
        {
          sampler_finish (sampler);
          file_start = clock_now ();
          err = writer_rotate (writer);
        }
    }
  return err;
}

static void
announce (const struct sampler *sampler, const struct record_request *request)
{
  AUTO_FREE char *rate
      = (request->period || request->frequency
             ? xasprintf ("%.0f times a second",
                          (double)SECOND / (double)sampler->interval)
             : xasprintf ("for a slow-down of under %g%%",
                          sampler->slow_down));
  command_note ("recording branches by looking ahead, %s%s", rate,
                request->mode == RECORD_AUTO
                    ? ", because no hardware branch records can be had here"
                    : "");
}

struct error *
record_with_lookahead (const struct record_request *request,
                       struct record_result *result)
{
  /* Released last, since it holds back the signals that would end us.  */
  SCOPED (child) child = { 0 };
  SCOPED (sampler) sampler = { 0 };
  struct error *err = sampler_init (&sampler, request);
  if (err)
    return err;
  announce (&sampler, request);
  err = start (&sampler, &child, request);
  if (!err)
    err = sample (&sampler, &child, request);
  if (err)
    return err;

  sampler_finish (&sampler);
  look_account_print (&sampler.looker.account);
  if (sampler.tasks.n_spared)
    command_note ("passed over %" PRIu64
                  " samples of processes that a debugger or LeakSanitizer "
                  "might have been about to trace; --mode timer records those",
                  sampler.tasks.n_spared);
  err = writer_commit (&sampler.looker.writer);
  if (!err && request->rotate)
    command_note ("wrote the files %s.TIMESTAMP", request->output);
  *result = (struct record_result){ .status = child.status,
                                    .interrupted = child.interrupted,
                                    .counted = !request->rotate,
                                    .branches = true,
                                    .samples = sampler.looker.writer.samples };
  if (!err && !request->stop_daemons)
    child_release (&child);
  return err;
}
