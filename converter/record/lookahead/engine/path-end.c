/* Ending a path from wherever its next instruction has got to.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/engine/path-end.h"

#include <setjmp.h>
#include <signal.h>

static struct branch_path *path;
static sigjmp_buf path_ended;

void
end_path (enum path_end end, uint32_t number, uint64_t address)
{
  path->end = end;
  path->end_number = number;
  path->end_address = address;
  siglongjmp (path_ended, 1);
}

static void
end_at_fault (int number __attribute__ ((unused)))
{
  end_path (END_FAULT, 0, 0);
}

bool
end_paths_at_faults (void)
{
  /* An instruction may fault with the thread's stack pointer loaded.  */
  static char stack[1 << 17];
  static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL };
  const struct sigaction action
      = { .sa_handler = end_at_fault, .sa_flags = SA_ONSTACK | SA_NODEFER };
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
    if (sigaction (faults[i], &action, NULL) != 0)
      return false;
  sigset_t none;
  sigemptyset (&none);
  const stack_t alternate = { .ss_sp = stack, .ss_size = sizeof stack };
  return (sigprocmask (SIG_SETMASK, &none, NULL) == 0
          && sigaltstack (&alternate, NULL) == 0);
}

void
run_until_path_ends (void (*run) (struct exchange *),
                     struct exchange *exchange)
{
  path = &exchange->path;
  if (sigsetjmp (path_ended, false) == 0)
    run (exchange);
}
