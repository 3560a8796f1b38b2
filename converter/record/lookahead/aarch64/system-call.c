/* Which system call a stopped AArch64 thread is leaving.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* The kernel has forgotten that before the thread stops, so it is told from
   the code.  But a thread that returns from a handler to just after a call
   looks the same, and its result must stand.  The signal's frame gives it
   away: here if that is on the stack, and in the trampoline if it is on an
   alternate one, which only the thread can find.  */

#include "converter/record/lookahead/aarch64/system-call.h"

#include "common/util/base.h"
#include "converter/record/lookahead/aarch64/encoding.h"

#include <signal.h>
#include <sys/param.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#define SVC_0 0xd4000001

/* From the kernel: ERESTARTSYS.  */
#define RESTART_CODE 512

/* Whether the frame of a signal just below the stack pointer holds R.  */
static bool
was_restored (pid_t tid, const struct user_regs_struct *r)
{
  size_t reach = sysconf (_SC_MINSIGSTKSZ);
  AUTO_FREE uint8_t *stack = xmalloc (reach);
  /* The stack may end sooner.  */
  size_t size = 0;
  for (size_t part; size < reach; size += part)
    {
      part = MIN ((r->sp - size - 1) % COPY_PAGE_SIZE + 1, reach - size);
      struct iovec to = { stack + reach - size - part, part };
      struct iovec from = { (void *)(r->sp - size - part), part };
      if (process_vm_readv (tid, &to, 1, &from, 1, 0) < 0)
        break;
    }
  return memmem (stack + reach - size, size, r,
                 offsetof (struct user_regs_struct, pstate));
}

/* The result has replaced that.  The kernel shows its own copy only for a stop
   within a call, and goes by the stop's description to tell.  Putting the
   call's number back, so that /proc shows it, can spoil the copy.  */
static bool
read_first_argument (pid_t tid, uint64_t *argument)
{
  siginfo_t actual;
  if (ptrace (PTRACE_GETSIGINFO, tid, NULL, &actual) != 0)
    return false;
  siginfo_t within = actual;
  within.si_code = SIGTRAP | PTRACE_EVENT_SECCOMP << 8;
  struct __ptrace_syscall_info info = { 0 };
  ptrace (PTRACE_SETSIGINFO, tid, NULL, &within);
  ptrace (PTRACE_GET_SYSCALL_INFO, tid, sizeof info, &info);
  ptrace (PTRACE_SETSIGINFO, tid, NULL, &actual);
  *argument = info.seccomp.args[0];
  return info.op == PTRACE_SYSCALL_INFO_SECCOMP;
}

enum call_stage
find_call_stage (pid_t tid, struct cpu_registers *registers)
{
  static const struct user_regs_struct cleared;
  const struct user_regs_struct *r = &registers->general;
  if (memcmp (r->regs, cleared.regs, sizeof r->regs) == 0)
    return CALL_EXECUTED;
  uint64_t code
      = ptrace (PTRACE_PEEKTEXT, tid, r->pc - INSTRUCTION_SIZE, NULL);
  if (code >> 32 == SVC_0)
    return CALL_AHEAD;
  if ((uint32_t)code != SVC_0 || was_restored (tid, r)
      || !read_first_argument (tid, &registers->first_argument))
    return CALL_NONE;
  /* The trampoline may have made no call but sigaltstack (NULL, ...).  */
  return (registers->first_argument == 0
                  && r->regs[TRAMPOLINE_REGISTER] == r->pc
              ? CALL_NONE
              : CALL_RETURNED);
}

bool
cpu_leaves_system_call (const struct cpu_registers *registers,
                        struct system_call *call)
{
  const unsigned long long *x = registers->general.regs;
  *call = (struct system_call){ (long)x[SYSTEM_CALL_REGISTER],
                                { x[0], x[1], x[2], x[3], x[4], x[5] },
                                (int64_t)x[0] };
  switch (registers->call_stage)
    {
    case CALL_NONE:
      return false;
    case CALL_AHEAD:
      call->result = -RESTART_CODE;
      break;
    case CALL_RETURNED:
      call->arguments[0] = registers->first_argument;
      break;
    case CALL_EXECUTED:
      call->number = SYS_execve;
      break;
    }
  return true;
}
