/* The sets of registers that ptrace knows.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_AARCH64_REGISTER_SET_H
#define AFDO_RECORD_LOOKAHEAD_AARCH64_REGISTER_SET_H

#include <stdbool.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

/* Return how many bytes were read, or 0 if TID has no such SET.  */
static inline size_t
read_register_set (pid_t tid, long set, void *data, size_t size)
{
  struct iovec piece = { data, size };
  return ptrace (PTRACE_GETREGSET, tid, set, &piece) == 0 ? piece.iov_len : 0;
}

static inline bool
write_register_set (pid_t tid, long set, void *data, size_t size)
{
  return ptrace (PTRACE_SETREGSET, tid, set, &(struct iovec){ data, size })
         == 0;
}

#endif
