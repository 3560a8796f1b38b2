/* The process that stands between us and a child, and ends all below it.
   A process group would not do: daemons leave theirs, and a child in a group
   of its own loses the terminal.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/util/reaper.h"

#include "common/util/base.h"
#include "converter/util/clock.h"
#include "converter/util/descendants.h"

#include <errno.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* The child has this long to stop its own children before they get SIGTERM,
   and they have this much longer before SIGKILL.  */
#define TERM_DELAY_MS 2000
#define KILL_DELAY_MS 5000

#define POLL_INTERVAL_MS 50
#define NEVER INT64_MAX

struct reaper
{
  pid_t owner, child; /* CHILD is 0 once it has ended.  */
  int socket;         /* -1 once the owner has done with us.  */
  bool spare_child, outlives_owner;
  int64_t term_time, kill_time; /* When to send those signals to all.  */
};

bool
reaper_send (int socket, int message)
{
  return send (socket, &message, sizeof message, MSG_NOSIGNAL) > 0;
}

bool
reaper_receive (int socket, int *message)
{
  return TEMP_FAILURE_RETRY (read (socket, message, sizeof *message)) > 0;
}

static int64_t
now_ms (void)
{
  return (int64_t)(monotonic_seconds () * 1000);
}

/* Return the new process id, or minus errno.  */
static pid_t
spawn (const struct child_command *command, const sigset_t *mask)
{
  posix_spawnattr_t attributes;
  posix_spawnattr_init (&attributes);
  posix_spawnattr_setflags (&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawnattr_setsigmask (&attributes, mask);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init (&actions);
  if (command->output)
    posix_spawn_file_actions_adddup2 (&actions, command->output,
                                      STDOUT_FILENO);
  if (command->errors)
    posix_spawn_file_actions_adddup2 (&actions, command->errors,
                                      STDERR_FILENO);
  pid_t pid;
  int cause
      = posix_spawnp (&pid, command->argv[0], &actions, &attributes,
                      command->argv, command->envp ? command->envp : environ);
  posix_spawn_file_actions_destroy (&actions);
  posix_spawnattr_destroy (&attributes);
  return cause ? -cause : pid;
}

/* Have everything get SIGTERM within DELAY milliseconds.  */
static void
schedule_stop (struct reaper *reaper, int delay)
{
  int64_t time = now_ms () + delay;
  if (time + KILL_DELAY_MS < reaper->kill_time)
    {
      reaper->term_time = time;
      reaper->kill_time = time + KILL_DELAY_MS;
    }
}

static void
take_request (struct reaper *reaper)
{
  int number;
  if (reaper_receive (reaper->socket, &number))
    {
      if (reaper->child)
        kill (reaper->child, number);
      schedule_stop (reaper, TERM_DELAY_MS);
      return;
    }
  if (reaper->outlives_owner && reaper->kill_time == NEVER)
    _exit (EXIT_SUCCESS);
  reaper->socket = -1;
  reaper->spare_child = false;
  schedule_stop (reaper, 0);
}

/* A child that signals its parent means the owner.  */
static void
relay_signal (const struct reaper *reaper, int signals)
{
  struct signalfd_siginfo info;
  if (read (signals, &info, sizeof info) == sizeof info
      && info.ssi_signo != SIGCHLD && getppid () == reaper->owner)
    kill (reaper->owner, (int)info.ssi_signo);
}

/* Wait for the processes that have ended, and return whether any are left.  */
static bool
reap (struct reaper *reaper)
{
  int status;
  pid_t pid;
  bool any_ended = false;
  for (; (pid = waitpid (-1, &status, WNOHANG | __WALL)) > 0; any_ended = true)
    if (pid == reaper->child)
      {
        reaper->child = 0;
        reaper_send (reaper->socket, status);
      }
  if (any_ended && pid != 0)
    reaper_send (reaper->socket, 0);
  return pid == 0;
}

/* Send the signals that are due.  Return false if only processes that we may
   not kill are left, as under sudo.  */
static bool
send_due_signals (struct reaper *reaper)
{
  pid_t self = getpid (), spared = reaper->spare_child ? reaper->child : 0;
  if (now_ms () >= reaper->term_time)
    {
      reaper->term_time = NEVER;
      descendants_signal (self, SIGTERM, spared);
      descendants_signal (self, SIGCONT, 0);
    }
  return (now_ms () < reaper->kill_time
          || descendants_signal (self, SIGKILL, spared) > 0);
}

static void
supervise (struct reaper *reaper)
{
  sigset_t all;
  sigfillset (&all);
  int signals = signalfd (-1, &all, 0);
  for (;;)
    {
      bool any_left = reap (reaper) && send_due_signals (reaper);
      if (!any_left && reaper->socket < 0)
        return;
      struct pollfd events[] = { { .fd = reaper->socket, .events = POLLIN },
                                 { .fd = signals, .events = POLLIN } };
      poll (events, ARRAY_SIZE (events),
            reaper->kill_time == NEVER ? -1 : POLL_INTERVAL_MS);
      if (events[0].revents)
        take_request (reaper);
      if (events[1].revents)
        relay_signal (reaper, signals);
    }
}

void
reaper_run (const struct child_command *command, const sigset_t *mask,
            int socket)
{
  prctl (PR_SET_CHILD_SUBREAPER, 1);
  struct reaper reaper = { .owner = getppid (),
                           .socket = socket,
                           .spare_child = command->is_recorder,
                           .outlives_owner = command->outlives_us,
                           .term_time = NEVER,
                           .kill_time = NEVER };
  /* The child stays in the owner's group and session.  */
  reaper.child = spawn (command, mask);
  setsid ();
  reaper_send (socket, reaper.child);
  if (reaper.child > 0)
    supervise (&reaper);
  _exit (EXIT_SUCCESS);
}
