/* Processes that tidy up after us, however we end.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_CLEANUP_H
#define AFDO_UTIL_CLEANUP_H

#include <signal.h>
#include <stdbool.h>

/* A copy of this process, which no signal to us or to our group reaches.  It
   reads the end of the file on its socket once we and all later copies have
   gone, so the last to be made is the first to act.  We wait for all of them
   before we exit or die of a common signal; after SIGKILL they act alone.  */
struct cleanup
{
  pid_t pid; /* 0 in the copy.  */
  int socket;
  bool is_urgent; /* Set this, and it does not wait for later copies.  */
  struct cleanup *_Atomic next;
};

/* Return in both processes, or return null and set errno.  The copy has every
   signal blocked, must call setsid, and must end with _exit.  */
struct cleanup *cleanup_fork (void);

/* Unless the result is cancelled, have ACTION called at our end, with DATA as
   it is now.  Return null if no process can be made.  */
struct cleanup *cleanup_register (void (*action) (void *), void *data);

/* End the copy at once, and free CLEANUP, which may be null.  */
void cleanup_cancel (struct cleanup *cleanup);

/* Have the copy act now, wait for it, and free CLEANUP.  Return the processor
   time in seconds of the copy and of all that it waited for.  */
double cleanup_run (struct cleanup *cleanup);

/* Blocks every signal until its deinit, so that none comes between making a
   file and registering its removal.  */
struct signal_block
{
  sigset_t old_mask;
};

struct signal_block signal_block_all (void);
void signal_block_deinit (struct signal_block *block);

#endif
