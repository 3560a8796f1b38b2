/* Undoing what a stop did to a system call.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* To a system call, a request to stop looks like a signal.  The kernel
   restarts most calls by itself, but some fail with EINTR, and a transfer that
   has begun returns a short count.  A traced exec gains no privileges.

   What remains to be done is done by a trampoline: a second call, from a few
   instructions put in the unused end of the vDSO.  So the thread need not stay
   traced while it blocks, and does not depend on our staying alive.  */

#include "converter/record/lookahead/fixup.h"

#include "common/util/base.h"
#include "converter/record/lookahead/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/major.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <sys/xattr.h>
#include <unistd.h>

/* The kernel's own codes for a call that it will restart.  */
#define FIRST_RESTART_CODE 512
#define LAST_RESTART_CODE 516

/* No call transfers more.  */
#define MAX_TRANSFER 0x7ffff000

/* A longer list might not fit on a small stack.  */
#define MAX_PIECES 32

#define STACK_ALIGNMENT 16

struct tracee
{
  pid_t tid;
  const struct cpu_registers *registers;
  struct memory *memory;
  uint64_t stack_used; /* The lowest address that is in use.  */
};

static bool
write_words (pid_t tid, uint64_t address, const void *words, size_t size)
{
  for (size_t done = 0; done < size; done += sizeof (long))
    {
      long word;
      memcpy (&word, (const char *)words + done, sizeof word);
      if (ptrace (PTRACE_POKEDATA, tid, address + done, word) != 0)
        return false;
    }
  return true;
}

/* Put SIZE bytes of WORDS on the stack, and return their address, or 0.  */
static uint64_t
push_words (struct tracee *tracee, const void *words, size_t size)
{
  uint64_t address = (tracee->stack_used - size) & -STACK_ALIGNMENT;
  tracee->stack_used = address;
  return (memory_allows (tracee->memory, address, size, PROT_WRITE)
                  && write_words (tracee->tid, address, words, size)
              ? address
              : 0);
}

/* Return the address of the trampoline's code, or 0 if it has no room.  */
static uint64_t
place_code (const struct tracee *tracee)
{
  static const uint8_t unused[2 * sizeof cpu_trampoline_code];
  const size_t size = sizeof cpu_trampoline_code;
  uint8_t found[sizeof unused];
  ARRAY_FOR_EACH (region, tracee->memory->regions)
    if (strcmp (region->name, "[vdso]") == 0
        && memory_read (tracee->memory, region->end - sizeof found, found,
                        sizeof found)
        && (memcmp (found + size, cpu_trampoline_code, size) == 0
            || (memcmp (found, unused, sizeof found) == 0
                && write_words (tracee->tid, region->end - size,
                                cpu_trampoline_code, size))))
      return region->end - size;
  return 0;
}

static bool
start_trampoline (struct tracee *tracee, const struct system_call *trampoline)
{
  uint64_t words[TRAMPOLINE_FRAME_WORDS];
  cpu_trampoline_frame (tracee->registers, words);
  uint64_t code = place_code (tracee);
  uint64_t frame = code ? push_words (tracee, words, sizeof words) : 0;
  if (frame)
    cpu_start_trampoline (tracee->tid, tracee->registers, trampoline, code,
                          frame);
  return frame;
}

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
is_stream_socket (const char *path)
{
  char protocol[32] = "";
  getxattr (path, "system.sockprotoname", protocol, sizeof protocol - 1);
  return starts_with (protocol, "TCP")
         || strcmp (protocol, "UNIX-STREAM") == 0;
}

/* Whether CALL, left alone, goes on until all is transferred.  */
static bool
transfers_all (pid_t tid, const struct system_call *call)
{
  int descriptor = (int)call->arguments[0];
  uint64_t flags = call->arguments[3];
  AUTO_FREE char *path = xasprintf ("/proc/%d/fd/%d", tid, descriptor);
  AUTO_FREE char *info = proc_read ("%d/fdinfo/%d", tid, descriptor);
  struct stat file;
  if (stat (path, &file) != 0 || proc_field (info, "\nflags:", 8) & O_NONBLOCK)
    return false;
  switch (call->number)
    {
    case SYS_read:
      /* Such as /dev/zero and /dev/urandom.  */
      return (S_ISCHR (file.st_mode) && major (file.st_rdev) == MEM_MAJOR
              && minor (file.st_rdev) <= 9);
    case SYS_recvfrom:
      return flags == MSG_WAITALL && is_stream_socket (path);
    case SYS_sendto:
      return !(flags & MSG_DONTWAIT);
    default:
      return !S_ISREG (file.st_mode) && !S_ISBLK (file.st_mode);
    }
}

/* Make *CALL, whose arguments from BUFFER on are an address and a size, ask
   for what it has not transferred.  Return whether there is any.  */
static bool
skip_transferred (struct system_call *call, int buffer)
{
  uint64_t size = call->arguments[buffer + 1];
  call->arguments[buffer] += call->result;
  call->arguments[buffer + 1] -= call->result;
  return (uint64_t)call->result < size && size <= MAX_TRANSFER;
}

/* Likewise for writev.  */
static bool
skip_written_pieces (struct tracee *tracee, struct system_call *call)
{
  struct iovec pieces[IOV_MAX], *piece = pieces;
  size_t n = call->arguments[2], done = call->result;
  if (n > IOV_MAX
      || !memory_read (tracee->memory, call->arguments[1], pieces,
                       n * sizeof *pieces))
    return false;
  for (; n > 0 && done >= piece->iov_len; n--)
    done -= piece++->iov_len;
  if (n == 0 || n > MAX_PIECES || !transfers_all (tracee->tid, call))
    return false;
  *piece = (struct iovec){ (void *)((uintptr_t)piece->iov_base + done),
                           piece->iov_len - done };
  call->arguments[1] = push_words (tracee, piece, n * sizeof *piece);
  call->arguments[2] = n;
  return call->arguments[1];
}

/* If *CALL is a transfer that was cut short, make it ask for the rest.  */
static bool
find_rest (struct tracee *tracee, struct system_call *call)
{
  switch (call->number)
    {
    case SYS_getrandom:
      return skip_transferred (call, 0);
    case SYS_read:
    case SYS_recvfrom:
    case SYS_sendto:
    case SYS_write:
      return skip_transferred (call, 1) && transfers_all (tracee->tid, call);
    case SYS_writev:
      return skip_written_pieces (tracee, call);
    default:
      return false;
    }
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
  uint64_t stack = cpu_stack_pointer (tracee->registers), argc;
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
  /* The descriptor is closed even so.  And a thread may have asked for a
     tracer of its own just when we were that.  */
  if ((call->result == -EINTR && call->number != SYS_close)
      || (call->result == -EPERM && call->number == SYS_ptrace
          && call->arguments[0] == PTRACE_TRACEME))
    {
      cpu_restart_system_call (tid, registers);
      return false;
    }
  if (call->result < 0)
    return (call->result < -LAST_RESTART_CODE
            || call->result > -FIRST_RESTART_CODE);

  struct tracee tracee = { tid, registers, memory,
                           cpu_stack_pointer (registers) - CPU_RED_ZONE };
  struct system_call trampoline = *call;
  bool is_needed = (call->number == SYS_execve || call->number == SYS_execveat
                        ? find_repeated_exec (&tracee, &trampoline)
                        : (call->result > 0 && find_rest (&tracee, &trampoline)
                           && !has_signal_to_handle (tid)));
  return !(is_needed && start_trampoline (&tracee, &trampoline));
}
