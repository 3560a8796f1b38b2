/* A stand-in for QEMU and our plugin, for systems whose QEMU has no plugins.
   SPDX-License-Identifier: GPL-3.0-or-later

   It takes the command line that "afdo record --mode emulate" gives QEMU, and
   sends the same records.  The program runs natively, one thread at a time,
   and from each system call to the next we first look ahead.  So every branch
   is seen, except in signal handlers and on the way to a fault.  A thread that
   spins until another has run would hang.  */

#include "common/util/base.h"
#include "common/util/map.h"
#include "converter/record/emulate/launch.h"
#include "converter/record/emulate/qemu/channel.h"
#include "converter/record/emulate/qemu/history.h"
#include "converter/record/lookahead/cpu.h"
#include "converter/record/lookahead/memory.h"
#include "testsuite/emulator/follow.h"

#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/personality.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

/* An undefined instruction.  Unlike a breakpoint, it leaves the program
   counter as it is.  */
#ifdef __x86_64__
static const uint16_t trap = 0x0b0f;
#else
static const uint32_t trap = 0;
#endif

#define SYSTEM_CALL_STOP (SIGTRAP | 0x80)

/* Each thread appears as a process of its own.  */
struct thread
{
  pid_t tid;
  bool has_started;
  struct memory memory;
  uint32_t announced_code;
  struct branch_history history;
};

static struct emulation emulation;
static struct map threads;

static struct thread *
thread_of (pid_t tid)
{
  void **slot = map_slot (&threads, &tid, sizeof tid);
  if (!*slot)
    {
      struct thread *thread = *slot = XCNEW (struct thread);
      thread->tid = tid;
      branch_history_start (&thread->history, emulation.period,
                            next_random (&emulation.seed));
    }
  return *slot;
}

static void
announce_region (pid_t tid, const struct region *region)
{
  struct mapping_record mapping
      = { .header = { PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER, 0 },
          .pid = tid,
          .tid = tid,
          .start = region->start,
          .size = region->end - region->start,
          .offset = region->offset,
          .protection = region->protection,
          .flags = MAP_PRIVATE };
  mapping.inode = region->inode;
  mapping.modified = modification_time (region->name);
  mapping_set_path (&mapping, *region->name == '/' ? region->name : "//anon");
  channel_put (&mapping.header);
}

static void
announce_code (struct thread *thread)
{
  memory_list (&thread->memory, thread->tid, thread->tid);
  if (thread->announced_code == thread->memory.code_hash)
    return;
  thread->announced_code = thread->memory.code_hash;
  struct comm_record comm = {
    { PERF_RECORD_COMM, 0, sizeof comm }, thread->tid, thread->tid, "program"
  };
  channel_put (&comm.header);
  ARRAY_FOR_EACH (region, thread->memory.regions)
    if (region->protection & PROT_EXEC)
      announce_region (thread->tid, region);
  channel_flush ();
}

static void
take_branch (struct thread *thread, const struct followed_step *step)
{
  struct branch_history *history = &thread->history;
  if (step->kind == BRANCH_CALL)
    branch_history_call (
        history, (struct shadow_frame){ step->from + step->length, 0 });
  else if (step->kind == BRANCH_RETURN)
    branch_history_return (history, step->to);
  if (branch_history_add (history, step->from, step->to, true))
    branch_history_sample (history,
                           (struct sample_source){ thread->tid, thread->tid,
                                                   PERF_RECORD_MISC_USER,
                                                   emulation.stacks });
}

/* Record the path ahead of THREAD, and return its last step.  */
static struct followed_step
look_ahead (struct thread *thread, int memory)
{
  static struct cpu_registers registers;
  struct followed_step step = { 0 };
  int ends[2];
  if (!cpu_read_registers (thread->tid, &registers) || pipe (ends) != 0)
    return step;
  pid_t follower = fork ();
  if (follower == 0)
    {
      close (ends[0]);
      follow_to_end (&registers, memory, ends[1]);
    }
  close (ends[1]);
  FILE *steps = fdopen (ends[0], "r");
  while (fread_unlocked (&step, sizeof step, 1, steps) && !step.end)
    take_branch (thread, &step);
  fclose (steps);
  waitpid (follower, NULL, 0);
  channel_flush ();
  return step;
}

/* Resume TID by REQUEST, and return the status of its next stop.  */
static int
resume (pid_t tid, enum __ptrace_request request)
{
  int status = 0;
  ptrace (request, tid, NULL, NULL);
  waitpid (tid, &status, __WALL);
  return status;
}

static bool
is_stop_for (int status, int signal)
{
  return WIFSTOPPED (status) && status >> 8 == signal;
}

/* Run TID up to and over the instruction at ADDRESS.  */
static int
run_over (pid_t tid, int memory, uint64_t address)
{
  char saved[sizeof trap];
  if (pread (memory, saved, sizeof saved, address) < 0
      || pwrite (memory, &trap, sizeof trap, address) < 0)
    err (EXIT_FAILURE, "cannot stop the program");
  int status = resume (tid, PTRACE_SYSCALL);
  if (pwrite (memory, saved, sizeof saved, address) > 0
      && is_stop_for (status, SIGILL))
    status = resume (tid, PTRACE_SINGLESTEP);
  return status;
}

/* Whether the path can go on after the instruction at which it has ended.  The
   vDSO reads the kernel's clock page.  */
static bool
can_go_on (const struct thread *thread, const struct followed_step *last)
{
  const struct region *region = memory_region_at (&thread->memory, last->from);
  return last->end == END_INSTRUCTION
         || (last->end == END_MEMORY && region
             && strcmp (region->name, "[vdso]") == 0);
}

/* Record THREAD, which is stopped in its own code, up to its next system call
   or signal.  Return the status of that stop.  */
static int
run_stretch (struct thread *thread)
{
  announce_code (thread);
  AUTO_FREE char *path = xasprintf ("/proc/%d/mem", thread->tid);
  int memory = open (path, O_RDWR), status;
  do
    {
      struct followed_step last = look_ahead (thread, memory);
      status = (can_go_on (thread, &last)
                    ? run_over (thread->tid, memory, last.from)
                    : resume (thread->tid, PTRACE_SYSCALL));
    }
  while (is_stop_for (status, SIGTRAP));
  close (memory);
  return status;
}

/* Whether TID is on its way from a system call to its own code.  With a signal
   pending, a handler or a repetition of the call would come first.  */
static bool
returns_from_call (pid_t tid)
{
  struct __ptrace_syscall_info info = { 0 };
  ptrace (PTRACE_GET_SYSCALL_INFO, tid, sizeof info, &info);
  const int first_restart_error = 512;
  return info.op == PTRACE_SYSCALL_INFO_EXIT
         && !(info.exit.is_error && -info.exit.rval >= first_restart_error);
}

/* See to THREAD, which has come to STATUS, until it is in the kernel again.
   Return its last status.  */
static int
serve (struct thread *thread, int status)
{
  bool is_new = !thread->has_started && WIFSTOPPED (status);
  thread->has_started = true;
  if (is_new
      || (is_stop_for (status, SYSTEM_CALL_STOP)
          && returns_from_call (thread->tid)))
    status = run_stretch (thread);
  if (WIFSTOPPED (status))
    {
      bool is_signal = status >> 8 < NSIG;
      ptrace (PTRACE_SYSCALL, thread->tid, NULL,
              is_signal ? (long)WSTOPSIG (status) : 0);
    }
  return status;
}

/* Carry out QEMU's options in ARGV, and execute its command.  */
static _Noreturn void
execute (char **argv)
{
  char *name = NULL;
  for (; strcmp (*argv, "--") != 0; argv += 2)
    if (strcmp (*argv, "-E") == 0)
      putenv (argv[1]);
    else if (strcmp (*argv, "-0") == 0)
      name = argv[1];
  const char *program = *++argv;
  *argv = name ? name : *argv;
  personality (ADDR_NO_RANDOMIZE);
  ptrace (PTRACE_TRACEME, 0, NULL, NULL);
  execv (program, argv);
  err (EXIT_FAILURE, "%s", program);
}

/* Split OPTION in place at its commas.  Two of them stand for one.  */
static char **
split_option (char *option)
{
  char **words = NULL, *out = option;
  arrput (words, out);
  for (const char *in = option; *in; in++)
    if (*in != ',')
      *out++ = *in;
    else if (in[1] == ',')
      *out++ = *in++;
    else
      {
        *out++ = '\0';
        arrput (words, out);
      }
  *out = '\0';
  return words;
}

int
main (int argc, char **argv)
{
  if (argc < 5)
    errx (2, "this stands in for QEMU under 'afdo record --mode emulate'");
  char **words = split_option (argv[2]);
  emulation_parse (&emulation, arrlen (words), words);
  arrfree (words);
  if (emulation.is_trial)
    return EXIT_SUCCESS;
  channel_init (emulation.inbox);

  pid_t first = fork (), tid = first;
  if (first == 0)
    execute (argv + 1);
  int status;
  waitpid (first, &status, 0);
  ptrace (PTRACE_SETOPTIONS, first, NULL,
          PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK
              | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC);
  while (WIFSTOPPED (status = serve (thread_of (tid), status)) || tid != first)
    tid = waitpid (-1, &status, __WALL);
  if (WIFSIGNALED (status))
    raise (WTERMSIG (status));
  return WEXITSTATUS (status);
}
