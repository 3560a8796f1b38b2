/* Undoing what a stop did to a system call.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* To a system call, a request to stop looks like a signal.  The kernel
   restarts most calls by itself, but some fail with EINTR, and a transfer that
   has begun returns a short count.  A traced exec gains no privileges.  */

#include "converter/record/lookahead/fixup.h"

#include "common/util/base.h"
#include "converter/record/lookahead/proc.h"
#include "converter/record/lookahead/transfers.h"

#include <errno.h>
#include <limits.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

/* The kernel's own codes for a call that it will restart.  */
#define FIRST_RESTART_CODE 512
#define LAST_RESTART_CODE 516

/* Whether a handler is due, whose signal would have cut the call short.  */
static bool
has_signal_to_handle (pid_t tid)
{
  AUTO_FREE char *status = proc_read ("%d/status", tid);
  return ((proc_field (status, "\nSigPnd:", 16)
           | proc_field (status, "\nShdPnd:", 16))
          & proc_field (status, "\nSigCgt:", 16)
          & ~proc_field (status, "\nSigBlk:", 16));
}

static bool
is_privileged_program (const char *path, const struct stat *file)
{
  return (file->st_mode & (S_ISUID | S_ISGID)
          || getxattr (path, "security.capability", NULL, 0) > 0);
}

/* Return the address of the name by which TID's PROGRAM was run, or 0 if that
   does not lead to it.  */
static uint64_t
find_program_name (struct tracee *tracee, const struct stat *program)
{
  AUTO_FREE char *path = xasprintf ("/proc/%d/auxv", tracee->tid);
  FILE *file = fopen (path, "re");
  if (!file)
    return 0;
  Elf64_auxv_t entry = { 0 };
  while (fread (&entry, sizeof entry, 1, file) && entry.a_type != AT_EXECFN)
    ;
  fclose (file);

  /* It is the last string on the stack.  */
  uint64_t address = entry.a_un.a_val;
  const struct region *stack = memory_region_at (tracee->memory, address);
  char name[PATH_MAX + 1] = "";
  if (!stack || stack->end - address > PATH_MAX
      || !memory_read (tracee->memory, address, name, stack->end - address))
    return 0;
  AUTO_FREE char *whole = xasprintf ("/proc/%d/%s/%s", tracee->tid,
                                     *name == '/' ? "root" : "cwd", name);
  struct stat named;
  return (stat (whole, &named) == 0 && named.st_dev == program->st_dev
                  && named.st_ino == program->st_ino
              ? address
              : 0);
}

/* If the exec that has just worked should have given privileges, make *CALL
   the same exec again.  Root's tracing takes none away.  */
static bool
find_repeated_exec (struct tracee *tracee, struct system_call *call)
{
  AUTO_FREE char *path = xasprintf ("/proc/%d/exe", tracee->tid);
  struct stat program;
  uint64_t stack = cpu_stack_pointer (&tracee->registers), argc;
  if (geteuid () == 0 || stat (path, &program) != 0
      || !is_privileged_program (path, &program)
      || !memory_list (tracee->memory, tracee->memory->pid, tracee->tid)
      || !memory_open (tracee->memory, tracee->tid)
      || !memory_read (tracee->memory, stack, &argc, sizeof argc))
    return false;
  uint64_t argv = stack + sizeof argc, envp = argv + (argc + 1) * sizeof argc;
  *call = (struct system_call){
    .number = SYS_execve,
    .arguments = { find_program_name (tracee, &program), argv, envp }
  };
  return call->arguments[0];
}

bool
fixup_system_call (pid_t tid, const struct cpu_registers *registers,
                   const struct system_call *call, struct memory *memory)
{
  struct tracee tracee = { *registers, tid, memory, *call, 0 };
  /* The descriptor is closed even so.  And a thread may have asked for a
     tracer of its own just when we were that.  */
  if ((call->result == -EINTR && call->number != SYS_close)
      || (call->result == -EPERM && call->number == SYS_ptrace
          && call->arguments[0] == PTRACE_TRACEME))
    {
      if (!cpu_restart_system_call (tid, registers))
        trampoline_enter (&tracee, &(struct continuation){ .call = *call });
      return false;
    }
  if (call->result < 0)
    return (call->result < -LAST_RESTART_CODE
            || call->result > -FIRST_RESTART_CODE);

  bool has_moved = trampoline_leave (&tracee);
  struct continuation rest = { 0 };
  bool is_needed
      = (call->number == SYS_execve || call->number == SYS_execveat
             ? find_repeated_exec (&tracee, &rest.call)
             : (call->result > 0 && transfer_find_rest (&tracee, &rest)
                && !has_signal_to_handle (tid)));
  return !(is_needed && trampoline_enter (&tracee, &rest)) && !has_moved;
}
