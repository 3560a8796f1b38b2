/* Run one of the user's shell commands, and show its output if it fails.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/step.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/util/clock.h"
#include "converter/util/output.h"
#include "converter/util/progress.h"

#include <errno.h>
#include <unistd.h>

/* How long a timed command's daemons may go on working after it.  */
#define DAEMON_SECONDS 10

/* A single shell runs the command, since its start is timed too.  Standard
   output is kept for our own results.  */
char **
step_command_line (const struct shell_step *step)
{
  char **argv = NULL;
  if (step->variables)
    arrput (argv, xstrdup ("env"));
  ARRAY_FOR_EACH (variable, step->variables)
    arrput (argv, xstrdup (*variable));
  arrput (argv, xstrdup ("/bin/sh"));
  arrput (argv, xstrdup ("-c"));
  arrput (argv, concat (step->log ? "exec </dev/null >\"$1\" 2>&1; shift; "
                                  : "exec </dev/null >&2; ",
                        step->command, NULL));
  arrput (argv, xstrdup ("sh"));
  if (step->log)
    arrput (argv, xstrdup (step->log));
  arrput (argv, NULL);
  return argv;
}

void
step_show_output (const struct shell_step *step)
{
  FILE *log = step->log ? fopen (step->log, "re") : NULL;
  if (!log)
    return;
  char buffer[BUFSIZ];
  for (size_t size; (size = fread (buffer, 1, sizeof buffer, log)) > 0;)
    fwrite (buffer, 1, size, stderr);
  fclose (log);
}

struct error *
step_check (const struct shell_step *step, int status, bool interrupted)
{
  if (interrupted || status != 0)
    progress_clear ();
  if (interrupted)
    return error_new ("interrupted during the %s command", step->name);
  if (status == 0)
    return NULL;
  step_show_output (step);
  errno = step->log ? output_why_full (step->log) : 0;
  if (errno)
    return error_from_errno (step->log, "write");
  return error_new ("the %s command ended with status %d; see its output "
                    "above.  It was: %s",
                    step->name, status, step->command);
}

struct error *
running_step_init (struct running_step *running, const struct shell_step *step)
{
  /* The shell may fail before it opens the log.  */
  if (step->log && truncate (step->log, 0) != 0 && errno != ENOENT)
    return error_from_errno (step->log, "write");
  char **argv = step_command_line (step);
  running->step = step;
  running->start_time = monotonic_seconds ();
  struct error *err
      = child_init (&running->child, &(struct child_command){ .argv = argv });
  ARRAY_FREE_ALL (argv);
  return err;
}

void
running_step_deinit (struct running_step *running)
{
  child_deinit (&running->child);
}

struct error *
running_step_finish (struct running_step *running, struct step_times *times)
{
  struct child *child = &running->child;
  child_wait (child, -1);
  bool is_done = (!times || child->status != 0
                  || child_wait_for_daemons (child, DAEMON_SECONDS));
  struct error *err
      = step_check (running->step, child->status, child->interrupted);
  if (!err && !is_done)
    return error_new ("the %s command cannot be timed, as a process that it "
                      "started is still busy %d seconds after its end; have "
                      "it stop or wait for that process",
                      running->step->name, DAEMON_SECONDS);
  if (times)
    *times = (struct step_times){ .processor = child_stop (child),
                                  .elapsed
                                  = child->end_time - running->start_time };
  return err;
}

struct error *
step_run (const struct shell_step *step, struct step_times *times)
{
  SCOPED (running_step) running = { 0 };
  struct error *err = running_step_init (&running, step);
  return err ? err : running_step_finish (&running, times);
}

struct error *
step_record (const struct shell_step *step,
             const struct record_request *request)
{
  char **argv = step_command_line (step);
  struct record_request whole = *request;
  whole.command = argv;
  whole.stop_daemons = true;
  struct record_result result = { 0 };
  struct error *err = record (&whole, &result);
  ARRAY_FREE_ALL (argv);
  return err ? err : step_check (step, result.status, result.interrupted);
}
