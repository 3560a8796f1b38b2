/* Check the paths that the engine foresees against what a program then does.
   SPDX-License-Identifier: GPL-3.0-or-later

     check-lookahead RECORDS BUDGET MICROSECONDS PROGRAM [ARGUMENT...]

   The program, which must have one thread, is stepped along each path, and
   then runs freely for up to MICROSECONDS.  With 0 there, all of it is
   checked. The exit status is 1 if any path did not come true.  */

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/binary/machine/decoder.h"
#include "converter/record/lookahead/account.h"
#include "converter/record/lookahead/clock.h"
#include "converter/record/lookahead/cpu.h"
#include "converter/record/lookahead/engine-process.h"
#include "converter/util/command.h"

#include <err.h>
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t pid;
static bool has_ended;
static int stop_signal;
static struct cpu_registers registers;
static struct decoder *decoder;

/* Wait for the next stop, and return where it is.  */
static uint64_t
await_stop (void)
{
  int status;
  has_ended = waitpid (pid, &status, 0) < 0 || !WIFSTOPPED (status);
  stop_signal = WSTOPSIG (status);
  if (has_ended ? status != 0
                : (stop_signal == SIGSEGV || stop_signal == SIGBUS
                   || stop_signal == SIGILL || stop_signal == SIGFPE))
    errx (2, "the program failed");
  cpu_read_registers (pid, &registers);
  return cpu_program_counter (&registers);
}

/* A step between an exclusive load and its store makes that fail, for ever.
   If the next instruction is such a store, do it and return true.  */
static bool
store_exclusively (void)
{
#ifdef __aarch64__
  struct user_regs_struct *r = &registers.general;
  uint32_t code = ptrace (PTRACE_PEEKTEXT, pid, r->pc, NULL);
  bool is_pair = (code & 0xbfe00000) == 0x88200000;
  if (!is_pair && (code & 0x3fe00000) != 0x08000000)
    return false;
  size_t size = 1U << (code >> 30), base = code >> 5 & 31;
  uint64_t x[32] = { 0 };
  memcpy (x, r->regs, sizeof r->regs);
  struct iovec from[]
      = { { &x[code & 31], size }, { &x[code >> 10 & 31], size } };
  struct iovec to
      = { (void *)(base == 31 ? r->sp : x[base]), size << is_pair };
  process_vm_writev (pid, from, 2, &to, 1, 0);
  x[code >> 16 & 31] = 0;
  memcpy (r->regs, x, sizeof r->regs);
  r->pc += sizeof code;
  ptrace (PTRACE_SETREGSET, pid, NT_PRSTATUS, &(struct iovec){ r, sizeof *r });
  return true;
#else
  return false;
#endif
}

/* A signal may stop the program before it has moved.  */
static uint64_t
step (void)
{
  if (store_exclusively ())
    return cpu_program_counter (&registers);
  uint64_t address;
  do
    {
      ptrace (PTRACE_SINGLESTEP, pid, NULL, NULL);
      address = await_stop ();
    }
  while (!has_ended && stop_signal != SIGTRAP);
  return address;
}

static uint64_t
address_after (uint64_t address)
{
  long words[] = { ptrace (PTRACE_PEEKTEXT, pid, address, NULL),
                   ptrace (PTRACE_PEEKTEXT, pid, address + 8, NULL) };
  struct instruction instruction = { 0 };
  struct effect effect = { 0 };
  decoder->decode (decoder,
                   (struct code){ (void *)words, sizeof words, address },
                   &instruction, &effect);
  return address + instruction.size;
}

/* Step up to and over BRANCH, and return whether it was the next one.  */
static bool
comes_true (const struct path_branch *branch)
{
  for (;;)
    {
      uint64_t from = cpu_program_counter (&registers), to = step ();
      if (from == branch->from && to == branch->to)
        return true;
      /* A string instruction takes many steps.  */
      if (has_ended || from == branch->from
          || (to != from && to != address_after (from)))
        {
          printf ("foreseen %#" PRIx64 " -> %#" PRIx64 ", but ran %#" PRIx64
                  " -> %#" PRIx64 "\n",
                  branch->from, branch->to, from, to);
          return false;
        }
    }
}

/* Run up to ADDRESS.  Stepping would be too slow for the vDSO, which starts
   again whenever the clock ticks.  */
static bool
run_to (uint64_t address)
{
#ifdef __x86_64__
  long word = ptrace (PTRACE_PEEKTEXT, pid, address, NULL);
  ptrace (PTRACE_POKETEXT, pid, address, (word & ~0xffL) | 0xcc);
  do
    {
      ptrace (PTRACE_CONT, pid, NULL, NULL);
      await_stop ();
    }
  while (!has_ended && stop_signal != SIGTRAP);
  ptrace (PTRACE_POKETEXT, pid, address, word);
  registers.general.rip--;
  ptrace (PTRACE_SETREGS, pid, NULL, &registers.general);
#endif
  return !has_ended && cpu_program_counter (&registers) == address;
}

/* Return how many branches of PATH come true, or lie in its gaps.  */
static uint32_t
check (const struct branch_path *path)
{
  for (uint32_t i = 0; i < path->n_branches; i++)
    {
      const struct path_branch *branch = &path->branches[i];
      bool ends_gap = i + 1 < path->n_branches && !branch[1].follows_gap;
      if (branch->follows_gap ? ends_gap && !run_to (branch->to)
                              : !comes_true (branch))
        return i;
    }
  return path->n_branches;
}

static void
foresee (struct engine *engine, uint32_t budget, struct branch_path *path)
{
  SCOPED (memory) memory = { 0 };
  if (!memory_list (&memory, pid, pid) || !memory_open (&memory, pid))
    err (2, "cannot read the program");
  engine_follow (engine, &(struct engine_request){ &registers, &memory, budget,
                                                   .deadline = INT64_MAX,
                                                   .has_spare_processor
                                                   = random () % 2 });
  if (!engine_take_path (engine, &memory, path))
    errx (2, "the engine failed");
}

static void
run_freely (long microseconds)
{
  ptrace (PTRACE_CONT, pid, NULL, NULL);
  usleep (random () % microseconds);
  kill (pid, SIGSTOP);
  await_stop ();
}

static void
start (char **argv)
{
  /* The C library shows which processor it is on, and steps are quicker.  */
  cpu_set_t one;
  CPU_ZERO (&one);
  CPU_SET (sched_getcpu (), &one);
  sched_setaffinity (0, sizeof one, &one);
  if ((pid = fork ()) == 0)
    {
      ptrace (PTRACE_TRACEME, 0, NULL, NULL);
      execvp (argv[0], argv);
      err (2, "%s", argv[0]);
    }
  await_stop ();
  ptrace (PTRACE_SETOPTIONS, pid, NULL, PTRACE_O_EXITKILL);
}

int
main (int argc, char **argv)
{
  if (argc < 5)
    errx (2, "too few arguments");
  uint64_t wanted = strtoull (argv[1], NULL, 10);
  long budget = strtol (argv[2], NULL, 10), gap = strtol (argv[3], NULL, 10);
  SCOPED (engine) engine = { 0 };
  if (command_finish (engine_start (&engine, "../" ENGINE_PART)))
    return 2;
  decoder = decoder_new (CPU_ELF_MACHINE);
  start (argv + 4);

  static struct branch_path path;
  SCOPED (look_account) account = { 0 };
  uint64_t branches = 0, wrong = 0;
  while (!has_ended && account.paths < wanted)
    {
      /* The kernel may yet take it back to repeat a system call.  */
      struct system_call call;
      if (cpu_leaves_system_call (&registers, &call) && call.result < 0)
        {
          step ();
          continue;
        }
      foresee (&engine, budget, &path);
      look_account_add_path (&account, &path);
      uint32_t n = check (&path);
      branches += n;
      wrong += n < path.n_branches;
      if (gap && !has_ended)
        run_freely (gap);
      else if (path.n_branches == 0 || path.branches[0].follows_gap)
        step ();
    }
  look_account_print (&account);
  printf ("%" PRIu64 " records, %" PRIu64 " branches, %" PRIu64 " wrong\n",
          account.paths, branches, wrong);
  decoder_free (decoder);
  return wrong > 0;
}
