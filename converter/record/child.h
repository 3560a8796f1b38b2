/* A child process that we outlive, so that Ctrl-C loses no work.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CHILD_H
#define AFDO_CHILD_H

#include <signal.h>
#include <stdbool.h>

/* Until child_deinit, signals that would end us go to the child.  */
struct child
{
  pid_t pid;
  int signals; /* A signalfd.  */
  sigset_t old_mask;
  bool interrupted, timed_out;
  int status; /* As the shell would give it; 0 if the child timed out.  */
};

/* Run the program at the path ARGV[0], with OUTPUT as its standard output.  */
struct error *child_init (struct child *child, char *const *argv,
                          char *const *envp, int output);

/* Ask the child to end after SECONDS, unless that is 0.  */
void child_limit_time (double seconds);

/* Return true when DESCRIPTOR, which may be -1, is readable, or false when
   the child has ended.  */
bool child_wait (struct child *child, int descriptor);

void child_deinit (struct child *child);

#endif
