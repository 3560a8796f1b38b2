/* The process that stands between us and a child, and ends all below it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_REAPER_H
#define AFDO_UTIL_REAPER_H

#include <signal.h>
#include <stdbool.h>

/* Zero or null stands for our own environment and streams.  */
struct child_command
{
  char *const *argv; /* ARGV[0] is looked up on PATH.  */
  char *const *envp;
  int output, errors;
  /* Like perf, it must be left to finish its file after its own child has
     ended, and does so only on SIGINT and SIGTERM.  */
  bool is_recorder;
  /* Keep SIGHUP and SIGQUIT from it, and so from all that it starts.  */
  bool is_shielded;
  /* Unless it was asked to end, it runs on however we end.  */
  bool outlives_us;
};

/* Start COMMAND with the signal mask MASK, and adopt the orphans below it.
   Each message on SOCKET is an int.  The reaper sends the child's process id,
   or minus errno; later its status from waitpid; and 0 once nothing is left.
   It receives requests to stop: a signal for the child, or 0 if the child has
   had one.  At the end of the file it stops whatever is left, and exits.  */
void reaper_run (const struct child_command *command, const sigset_t *mask,
                 int socket) __attribute__ ((noreturn));

/* Send or receive one message, and return whether that could be done.  */
bool reaper_send (int socket, int message);
bool reaper_receive (int socket, int *message);

#endif
