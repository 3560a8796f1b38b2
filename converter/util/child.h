/* Run another program.  Nothing that it starts outlives us, even if we are
   killed, unless we release it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_CHILD_H
#define AFDO_UTIL_CHILD_H

#include "converter/util/reaper.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>

/* For a stream of the child that child_copy_output is to read.  */
#define CHILD_PIPE (-1)

/* Until child_deinit, signals that would end us stop the child, so that Ctrl-C
   loses no work.  What does not stop within some seconds is killed.  Of
   several children, a signal stops the one that is being waited for.  */
struct child
{
  pid_t pid;
  /* The parent of the child and of its orphans; see descendants_of.  */
  struct cleanup *reaper;
  int signals; /* A signalfd.  */
  int pipe[2];
  bool is_recorder, timed_out, has_ended;
  double end_time; /* Of its work, by monotonic_seconds.  */
  int interrupted; /* By this signal, or 0.  */
  int status;      /* As the shell would give it; 0 if the child timed out.  */
};

struct error *child_init (struct child *child,
                          const struct child_command *command);

/* Start no program: CHILD is one that ends, with status 0, when asked to.  */
void child_init_none (struct child *child);

/* Ask the child to end after SECONDS, unless that is 0.  */
void child_limit_time (double seconds);

/* Return true when DESCRIPTOR, which may be -1, is readable, or false when
   the child has ended.  */
bool child_wait (struct child *child, int descriptor);

/* Wait for so many MILLISECONDS, or until the child ends or a signal comes. */
void child_pause (struct child *child, int milliseconds);

/* Copy what the child writes to CHILD_PIPE into STREAM, until it ends.  If
   STREAM fails, ask the child to end, and return the errno.  */
int child_copy_output (struct child *child, FILE *stream);

/* Give what the ended child left running up to SECONDS to finish its work.
   Return whether it has all ended or fallen idle.  */
bool child_wait_for_daemons (struct child *child, unsigned seconds);

/* Let what the ended child left running run on, unless it was asked to end. */
void child_release (struct child *child);

/* End the child and all that it started.  Return their processor time, in
   seconds.  */
double child_stop (struct child *child);

/* Likewise, and let signals through again.  */
void child_deinit (struct child *child);

#endif
