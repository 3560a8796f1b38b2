/* Why ptrace is refused.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_REFUSAL_H
#define AFDO_RECORD_LOOKAHEAD_REFUSAL_H

#include <sys/types.h>

/* Return an error unless we may trace the programs that we start.  */
struct error *refusal_for_commands (void);

/* Return an error unless the running process PID may be traced.  */
struct error *refusal_for_process (pid_t pid);

#endif
