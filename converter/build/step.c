/* Run one of the user's shell commands, and show its output if it fails.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/step.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/util/child.h"
#include "converter/util/output.h"

#include <errno.h>

/* How long a timed command's daemons may go on working after it.  */
#define DAEMON_SECONDS 10

/* Return the arguments that run STEP, as a null-terminated stb array.
   Standard output is kept for our own results.  */
static const char **
command_line (const struct shell_step *step, const char *const *variables)
{
  const char **argv = NULL;
  arrput (argv, "/bin/sh");
  arrput (argv, "-c");
  arrput (argv, (step->log ? "exec env \"$@\" </dev/null >\"$0\" 2>&1"
                           : "exec env \"$@\" </dev/null >&2"));
  arrput (argv, step->log ? step->log : "sh");
  while (variables && *variables)
    arrput (argv, *variables++);
  arrput (argv, "/bin/sh");
  arrput (argv, "-c");
  arrput (argv, step->command);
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

static struct error *
check_outcome (const struct shell_step *step, int status, bool interrupted)
{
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
step_run (const struct shell_step *step, const char *const *variables,
          double *seconds)
{
  AUTO_ARRAY const char **argv = command_line (step, variables);
  SCOPED (child) child = { 0 };
  struct error *err = child_init (
      &child, &(struct child_command){ .argv = (char *const *)argv });
  if (err)
    return err;
  child_wait (&child, -1);
  bool is_done = (!seconds || child.status != 0
                  || child_wait_for_daemons (&child, DAEMON_SECONDS));
  err = check_outcome (step, child.status, child.interrupted);
  if (!err && !is_done)
    return error_new ("the %s command cannot be timed, as a process that it "
                      "started is still busy %d seconds after its end; have "
                      "it stop or wait for that process, or give --rounds 0",
                      step->name, DAEMON_SECONDS);
  if (seconds)
    *seconds = child_stop (&child);
  return err;
}

struct error *
step_record (const struct shell_step *step,
             const struct record_request *request)
{
  AUTO_ARRAY const char **argv = command_line (step, NULL);
  struct record_request whole = *request;
  whole.command = (char *const *)argv;
  whole.stop_daemons = true;
  struct record_result result = { 0 };
  struct error *err = record (&whole, &result);
  return err ? err : check_outcome (step, result.status, result.interrupted);
}
