/* The process that stands between us and a child, and ends all below it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_REAPER_H
#define AFDO_UTIL_REAPER_H

#include "converter/util/child.h"

/* Start COMMAND with the signal mask MASK, and adopt the orphans below it.
   Each message on SOCKET is an int.  The reaper sends the child's process id,
   or minus errno, and later its status from waitpid.  It receives requests to
   stop: a signal for the child, or 0 if the child has had one.  At the end of
   the file it stops whatever is left, and exits.  */
void reaper_run (const struct child_command *command, const sigset_t *mask,
                 int socket) __attribute__ ((noreturn));

/* Send or receive one message, and return whether that could be done.  */
bool reaper_send (int socket, int message);
bool reaper_receive (int socket, int *message);

#endif
