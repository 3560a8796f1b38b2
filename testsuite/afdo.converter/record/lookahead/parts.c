/* Tests of looking ahead, for cases that a recording meets only by chance.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/support/check.h"

#include "common/util/base.h"
#include "converter/record/lookahead/engine-process.h"
#include "converter/record/lookahead/proc.h"
#include "converter/record/lookahead/fixup.h"
#include "converter/record/lookahead/stop.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static struct cpu_registers registers;
static int ends[2];

static void
do_nothing (int number __attribute__ ((unused)))
{
}

/* Return a child that sleeps in epoll_wait, and exits with its errno.  */
static pid_t
start_sleeper (void)
{
  CHECK (pipe (ends) == 0);
  sigaction (
      SIGUSR1,
      &(struct sigaction){ .sa_handler = do_nothing, .sa_flags = SA_ONSTACK },
      NULL);
  struct epoll_event event = { .events = EPOLLIN };
  int set = epoll_create1 (0);
  epoll_ctl (set, EPOLL_CTL_ADD, ends[0], &event);
  pid_t pid = fork ();
  if (pid == 0)
    _exit (close (ends[1]) || epoll_wait (set, &event, 1, -1) != 1 ? errno
                                                                   : 0);
  struct thread_status status;
  while (proc_read_thread (pid, pid, &status) && status.state != 'S')
    usleep (1000);
  return pid;
}

static bool
fix_up (pid_t pid, const struct system_call *call)
{
  SCOPED (memory) memory = { 0 };
  CHECK (memory_list (&memory, pid, pid) && memory_open (&memory, pid));
  return fixup_system_call (pid, &registers, call, &memory);
}

static int
wake_sleeper (pid_t pid)
{
  close (ends[1]);
  int status;
  CHECK (waitpid (pid, &status, 0) == pid && WIFEXITED (status));
  return WEXITSTATUS (status);
}

/* Stop a sleeper, send it the signal NUMBER, and return how it ends.  */
static int
pause_sleeper (int number)
{
  pid_t pid = start_sleeper ();
  struct stop stop;
  CHECK (stop_request (&stop, pid, pid));
  while (stop_poll (&stop), stop.state == STOP_AWAITED)
    usleep (1000);
  struct system_call call;
  CHECK (cpu_read_registers (pid, &registers));
  CHECK (cpu_leaves_system_call (&registers, &call));
  CHECK (!fix_up (pid, &call));
  kill (pid, number);
  stop_release (&stop);
  return wake_sleeper (pid);
}

static void
resume_until_stop (pid_t pid, int request, long number)
{
  CHECK (ptrace (request, pid, NULL, number) == 0);
  CHECK (waitpid (pid, NULL, 0) == pid);
}

/* Stop a sleeper as it returns from a handler, and return how it ends.  */
static int
pause_after_handler (void)
{
  pid_t pid = start_sleeper ();
  CHECK (ptrace (PTRACE_SEIZE, pid, NULL, NULL) == 0);
  CHECK (kill (pid, SIGUSR1) == 0 && waitpid (pid, NULL, 0) == pid);
  /* Into rt_sigreturn, and out of it.  */
  resume_until_stop (pid, PTRACE_SYSCALL, SIGUSR1);
  resume_until_stop (pid, PTRACE_SYSCALL, 0);
  ptrace (PTRACE_INTERRUPT, pid, NULL, NULL);
  resume_until_stop (pid, PTRACE_CONT, 0);
  struct system_call call;
  CHECK (cpu_read_registers (pid, &registers));
  if (cpu_leaves_system_call (&registers, &call))
    fix_up (pid, &call);
  ptrace (PTRACE_DETACH, pid, NULL, NULL);
  return wake_sleeper (pid);
}

TEST (a_pause_does_not_interrupt_epoll_wait)
{
  CHECK_EQ (pause_sleeper (0), 0);
}

TEST (a_signal_during_a_pause_still_does)
{
  CHECK_EQ (pause_sleeper (SIGUSR1), EINTR);
}

TEST (so_does_one_whose_handler_has_just_returned)
{
  CHECK_EQ (pause_after_handler (), EINTR);
}

TEST (an_alternate_stack_changes_none_of_that)
{
  static char stack[1 << 18];
  sigaltstack (&(stack_t){ .ss_sp = stack, .ss_size = sizeof stack }, NULL);
  CHECK_EQ (pause_sleeper (0), 0);
  CHECK_EQ (pause_sleeper (SIGUSR1), EINTR);
  CHECK_EQ (pause_after_handler (), EINTR);
}

#ifdef __x86_64__
/* Its number would pass for a short count.  */
TEST (a_call_that_is_about_to_be_repeated_has_no_result)
{
  struct system_call call;
  registers.general = (struct user_regs_struct){
    .orig_rax = SYS_write, .rax = SYS_write, .rcx = 0x1002, .rip = 0x1000
  };
  CHECK (!cpu_leaves_system_call (&registers, &call));
  registers.general.rip = registers.general.rcx;
  CHECK (cpu_leaves_system_call (&registers, &call));
}
#endif

TEST (only_ordinary_memory_is_read)
{
  struct region regions[]
      = { { .name = "[heap]" },         { .name = "/dev/nvidia0" },
          { .name = "[vvar]" },         { .name = "anon_inode:[io_uring]" },
          { .name = "/sys/resource0" }, { .name = "/./dev/null" } };
  SCOPED (memory) memory = { .tid = getpid () };
  memory.descriptor = open ("/proc/self/mem", O_RDONLY);
  arrsetlen (memory.regions, 1);
  for (size_t i = 0; i < ARRAY_SIZE (regions); i++)
    {
      memory.regions[0] = regions[i];
      memory.regions[0].end = UINT64_MAX;
      memory.regions[0].protection = PROT_READ;
      int copy;
      CHECK_EQ (memory_read (&memory, (uintptr_t)ends, &copy, sizeof copy),
                i == 0 ? PROT_READ : 0);
    }
}

TEST (the_answer_of_the_engine_is_checked)
{
  static struct branch_path path;
  SCOPED (engine) engine = { 0 };
  SCOPED (memory) memory = { 0 };
  CHECK (!engine_start (&engine, "../../../" ENGINE_PART));
  CHECK (memory_list (&memory, getpid (), getpid ()));
  struct branch_path *given = &engine.exchange->path;
  uint64_t code = (uintptr_t)do_nothing, data = (uintptr_t)ends;
  given->branches[0] = given->branches[2]
      = (struct path_branch){ .from = code, .to = code };
  given->branches[1] = (struct path_branch){ .from = code, .to = data };
  given->n_branches = 3;
  CHECK (engine_take_path (&engine, &memory, &path));
  CHECK_EQ (path.n_branches, 1);

  uint32_t key = value_key (VALUE_DIVISOR, 10);
  given->values[0] = (struct value_record){ data, key, 1 };
  given->values[1] = (struct value_record){ code, key | 1 << 16, 1 };
  given->values[2] = (struct value_record){ code, N_VALUE_KINDS, 1 };
  given->values[3] = (struct value_record){ code, key, 7 };
  given->n_values = 4;
  CHECK (engine_take_path (&engine, &memory, &path));
  CHECK_EQ (path.n_values, 1);
  CHECK_EQ (path.values[0].count, 7);

  given->n_branches = MAX_BRANCHES + 1;
  CHECK (!engine_take_path (&engine, &memory, &path));
  CHECK_EQ (engine.pid, 0);
}
