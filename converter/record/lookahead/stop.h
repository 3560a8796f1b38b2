/* Stopping a thread for a moment.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_STOP_H
#define AFDO_RECORD_LOOKAHEAD_STOP_H

/* A thread is traced only from stop_request to stop_release.  Nothing is
   planted in it, so if we die in between, the kernel lets it go on.  */

#include <stdbool.h>
#include <sys/types.h>

enum stop_state
{
  STOP_AWAITED,
  STOP_GONE,
  STOP_AS_ASKED,
  STOP_FOR_SIGNAL, /* It is about to take one.  */
  STOP_FOR_JOB_CONTROL
};

struct stop
{
  pid_t pid, tid;
  enum stop_state state;
  int signal; /* For STOP_FOR_SIGNAL.  */
};

/* Ask the thread TID of PID to stop.  On failure return false, with errno
   set.  We get SIGCHLD when the state changes.  */
bool stop_request (struct stop *stop, pid_t pid, pid_t tid);

/* Bring STOP up to date, without waiting.  */
void stop_poll (struct stop *stop);

/* Likewise, but only if the thread has ended.  A handler may call this.  */
void stop_reap_if_killed (struct stop *stop);

/* Let the stopped thread go on.  If it was killed meanwhile, its end is still
   awaited, since its parent learns of that only after we do.  */
void stop_release (struct stop *stop);

#endif
