/* Taking its processor from a thread.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_PREEMPT_H
#define AFDO_RECORD_LOOKAHEAD_PREEMPT_H

/* A request to stop takes some microseconds to reach another processor, but a
   thread that passes through the kernel meanwhile sees it at once.  So code
   that runs just before system calls or page faults would hardly ever be
   found.  A timer on the thread's own processor has no such bias.  */

#include "converter/record/lookahead/affinity.h"

/* Ask for short turns.  Otherwise a timer of ours would have to wait until a
   running thread falls asleep, and we would find it so.  */
void preempt_allow (void);

/* Move to the processor of the thread TID of PID, and return when a timer has
   given it to us.  Give up if we may not go there, or the thread has left.  */
void preempt (struct affinity *affinity, pid_t pid, pid_t tid);

#endif
