/* Running a server for as long as a load runs against it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/optimize/server.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/util/cleanup.h"
#include "converter/util/clock.h"
#include "converter/util/command.h"
#include "converter/util/descendants.h"
#include "converter/util/programs.h"
#include "converter/util/progress.h"

#include <unistd.h>

/* A recorder ends with its command, so a shell, the holder, stands around the
   start command and stays.  It creates the file $0 first, and when the command
   returns, writes its own process id and the status there.  It must not report
   the signal that ends the server.  */
#define HOLDER_SCRIPT                                                         \
  "exec 3>&2 2>/dev/null; : >\"$0\"; (exec \"$@\" 2>&3 3>&-); "               \
  "echo $$ $? >\"$0\"; exec sleep 2147483647"

#define POLL_MS 20

/* How long a server gets to end, once there is cause to think it will.  */
#define SETTLING_SECONDS 0.5

/* How long the stop command may take, and the server after that.  */
#define STOP_SECONDS 60
#define EXIT_SECONDS 10

struct server
{
  const struct server_steps *steps;
  struct child child; /* The holder, or the recorder above it.  */
  bool is_recorded, needs_stop;
  struct cleanup *stopping; /* Runs the stop command if we are killed.  */
  /* Once the start command has returned: the holder, and that status.  */
  pid_t holder;
  int status;
};

static void
read_holder_file (struct server *server)
{
  FILE *file = fopen (server->steps->holder_file, "re");
  if (!file)
    return;
  char text[32], *rest;
  if (fgets (text, sizeof text, file) && ends_with (text, "\n"))
    {
      server->holder = (pid_t)strtol (text, &rest, 10);
      server->status = (int)strtol (rest, NULL, 10);
    }
  fclose (file);
}

static pid_t
parent_of (const struct descendant *processes, pid_t pid)
{
  ARRAY_FOR_EACH (process, processes)
    if (process->pid == pid)
      return process->parent;
  return 0;
}

/* Whether anything that the start command started is left.  Daemons belong to
   the nearest reaper above the holder: ours, or the recorder's.  */
static bool
is_running (struct server *server)
{
  child_pause (&server->child, 0);
  read_holder_file (server);
  pid_t holder = server->holder;
  if (server->child.has_ended || server->status != 0)
    return false;
  if (!holder)
    return true;
  pid_t reaper = server->child.reaper->pid;
  AUTO_ARRAY struct descendant *all = descendants_of (reaper);
  size_t n_ours = 1;
  if (holder != server->child.pid)
    for (reaper = parent_of (all, holder);
         reaper && parent_of (all, reaper) != server->child.pid; n_ours++)
      reaper = parent_of (all, reaper);
  AUTO_ARRAY struct descendant *left = reaper ? descendants_of (reaper) : NULL;
  return arrlenu (left) > n_ours;
}

/* Give the server up to SECONDS to end, and return whether it still runs.  */
static bool
outlasts (struct server *server, double seconds)
{
  double deadline = monotonic_seconds () + seconds;
  while (is_running (server))
    if (server->child.interrupted || monotonic_seconds () >= deadline)
      return true;
    else
      child_pause (&server->child, POLL_MS);
  return false;
}

static struct error *
check_running (struct server *server)
{
  bool is_up = is_running (server);
  struct error *err = step_check (&server->steps->start, server->status,
                                  server->child.interrupted);
  if (err || is_up)
    return err;
  progress_clear ();
  step_show_output (&server->steps->start);
  return error_new ("nothing that the start command started is running; see "
                    "its output above.  It must run the server itself, not "
                    "through a service manager or a container.  It was: %s",
                    server->steps->start.command);
}

/* Run STEP for at most SECONDS, and set *SUCCEEDED.  */
static struct error *
try_step (const struct shell_step *step, double seconds, bool *succeeded)
{
  SCOPED (running_step) running = { 0 };
  struct error *err = running_step_init (&running, step);
  if (err)
    return err;
  child_limit_time (seconds);
  child_wait (&running.child, -1);
  *succeeded = running.child.status == 0 && !running.child.timed_out;
  return step_check (step, 0, running.child.interrupted);
}

static struct error *
run_stop_command (struct server *server)
{
  const struct shell_step *stop = &server->steps->stop;
  bool was_running = is_running (server), succeeded = false;
  struct error *err = try_step (stop, STOP_SECONDS, &succeeded);
  bool has_stopped = succeeded && !outlasts (server, EXIT_SECONDS);
  static bool has_warned;
  if (!err && was_running && !has_warned && !server->child.interrupted
      && !has_stopped)
    {
      has_warned = true;
      progress_clear ();
      step_show_output (stop);
      command_note ("warning: the stop command %s, so the server gets "
                    "SIGTERM.  It was: %s",
                    succeeded ? "left it running" : "failed", stop->command);
    }
  return err;
}

static void
stop_abandoned (void *server)
{
  error_free (run_stop_command (server));
}

static void
cancel_stop_command (struct server *server)
{
  cleanup_cancel (server->stopping);
  server->stopping = NULL;
  server->needs_stop = false;
}

/* What answers at the first try may be another server at the same address,
   which must get neither the load nor the stop command.  */
static struct error *
check_is_ours (struct server *server)
{
  read_holder_file (server);
  /* A daemon may fail after its start command has returned, but to wait for
     that in every round would be slow.  */
  if (!server->holder || server->is_recorded)
    outlasts (server, SETTLING_SECONDS);
  struct error *err = check_running (server);
  if (err && !server->child.interrupted)
    {
      cancel_stop_command (server);
      command_note ("the ready command succeeds all the same, so the stop "
                    "command is not run; if another server answers, stop "
                    "that one or change the address");
    }
  return err;
}

static struct error *
not_ready (const struct server_steps *steps)
{
  progress_clear ();
  step_show_output (&steps->start);
  step_show_output (&steps->ready);
  return error_new ("the ready command did not succeed within %g seconds; see "
                    "the server's output and its own above, or raise "
                    "--ready-time.  It was: %s",
                    steps->ready_seconds, steps->ready.command);
}

static struct error *
wait_until_ready (struct server *server)
{
  const struct server_steps *steps = server->steps;
  double deadline = monotonic_seconds () + steps->ready_seconds;
  for (bool is_first = true;; is_first = false)
    {
      double left = deadline - monotonic_seconds ();
      if (left <= 0)
        return not_ready (steps);
      bool is_ready = false;
      struct error *err = try_step (&steps->ready, left, &is_ready);
      if (err || is_ready)
        return err || !is_first ? err : check_is_ours (server);
      child_pause (&server->child, POLL_MS);
      if ((err = check_running (server)))
        return err;
    }
}

/* A recorder may take a while to start the holder, or fail to.  */
static struct error *
wait_for_holder (struct server *server)
{
  const struct server_steps *steps = server->steps;
  while (access (steps->holder_file, F_OK) != 0)
    {
      if (server->child.interrupted)
        return step_check (&steps->start, 0, true);
      if (server->child.has_ended)
        return error_new ("the start command could not be run; see above");
      child_pause (&server->child, 1);
    }
  return NULL;
}

/* Start the server below the stb array RECORDER, a command that may be empty,
   and wait until it is ready.  */
static struct error *
server_init (struct server *server, const struct server_steps *steps,
             const char *const *recorder)
{
  server->steps = steps;
  unlink (steps->holder_file);
  const char *const holder[]
      = { "/bin/sh", "-c", HOLDER_SCRIPT, steps->holder_file };
  char **start = step_command_line (&steps->start);
  AUTO_ARRAY const char **argv = NULL;
  ARRAY_FOR_EACH (word, recorder)
    arrput (argv, *word);
  memcpy (arraddnptr (argv, ARRAY_SIZE (holder)), holder, sizeof holder);
  ARRAY_FOR_EACH (word, start)
    arrput (argv, *word);
  struct error *err = child_init (
      &server->child, &(struct child_command){ .argv = (char *const *)argv });
  ARRAY_FREE_ALL (start);
  server->is_recorded = !err && recorder;
  if (!err)
    err = wait_for_holder (server);
  server->needs_stop = !err && steps->stop.command;
  if (server->needs_stop)
    server->stopping = cleanup_register (stop_abandoned, server);
  return err ? err : wait_until_ready (server);
}

/* Stop the server, and let a recorder finish its file.  Only an interruption
   makes this fail.  */
static struct error *
server_stop (struct server *server)
{
  struct error *err = server->needs_stop ? run_stop_command (server) : NULL;
  cancel_stop_command (server);
  if (server->is_recorded && !server->child.has_ended)
    {
      kill (server->child.pid, SIGTERM);
      child_wait (&server->child, -1);
    }
  return (
      err ? err
          : step_check (&server->steps->start, 0, server->child.interrupted));
}

static void
server_deinit (struct server *server)
{
  error_free (server_stop (server));
  child_deinit (&server->child);
  unlink (server->steps->holder_file);
}

/* Run LOAD as step_run does, and check that the server outlives it.  */
static struct error *
run_load (struct server *server, const struct shell_step *load,
          struct step_times *times)
{
  SCOPED (running_step) running = { 0 };
  struct error *err = running_step_init (&running, load);
  if (!err)
    err = running_step_finish (&running, times);
  if (running.child.interrupted
      || outlasts (server, err ? SETTLING_SECONDS : 0)
      || server->child.interrupted)
    return err;
  error_free (err);
  progress_clear ();
  step_show_output (&server->steps->start);
  return error_new ("the server ended during the %s command; see its output "
                    "above",
                    load->name);
}

struct error *
server_record (const struct server_steps *steps, const struct shell_step *load,
               const char *output, const char *mode, uint64_t period)
{
  AUTO_FREE char *afdo = program_own_part ("bin/afdo");
  AUTO_FREE char *rate
      = (period ? xasprintf ("--period=%" PRIu64, period)
                : xasprintf ("--slow-down=%d", TRAINING_SLOW_DOWN));
  const char *const words[]
      = { afdo, "record", "--mode", mode, rate, "-o", output, "--" };
  AUTO_ARRAY const char **recorder = NULL;
  memcpy (arraddnptr (recorder, ARRAY_SIZE (words)), words, sizeof words);

  unlink (output);
  SCOPED (server) server = { 0 };
  struct error *err = server_init (&server, steps, recorder);
  if (!err)
    err = run_load (&server, load, NULL);
  if (!err)
    err = server_stop (&server);
  if (!err && access (output, F_OK) != 0)
    err = error_new ("%s: the server could not be recorded; see above",
                     output);
  return err;
}

struct error *
server_time (const struct server_steps *steps, const struct shell_step *load,
             struct step_times *times)
{
  SCOPED (server) server = { 0 };
  struct error *err = server_init (&server, steps, NULL);
  if (err)
    return err;
  pid_t reaper = server.child.reaper->pid;
  double before = descendants_seconds (reaper);
  err = run_load (&server, load, times);
  times->processor = descendants_seconds (reaper) - before;
  return err ? err : server_stop (&server);
}
