/* Following one thread for a stretch.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/engine/follow.h"

#include "converter/record/lookahead/engine/cost.h"
#include "converter/record/lookahead/engine/cpu.h"
#include "converter/record/lookahead/engine/pages.h"

#include <setjmp.h>
#include <signal.h>

/* How far past the budget to look for the branch that ends the last range.  */
#define MAX_OVERRUN 4096

static struct path *path;
static sigjmp_buf path_ended;

void
follow_end (enum path_end end, uint32_t number, uint64_t address)
{
  path->end = end;
  path->end_number = number;
  path->end_address = address;
  siglongjmp (path_ended, 1);
}

static void
end_at_fault (int number __attribute__ ((unused)))
{
  follow_end (END_FAULT, 0, 0);
}

bool
follow_init (void)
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

/* Add to the path what there is to learn from STEP.  Every instruction that
   was followed comes through here.  */
static void
observe (const struct step *step)
{
  path->cost = cost_after (step);
  if (step->taken)
    path->branches[path->n_branches++]
        = (struct path_branch){ step->address, step->next, path->cost,
                                step->kind, step->length };
}

static void
take_steps (uint64_t address, uint32_t budget)
{
  while (path->n_branches < MAX_BRANCHES && path->cost < budget + MAX_OVERRUN)
    {
      struct step step = { .address = address };
      cpu_step (&step);
      observe (&step);
      if (step.taken && path->cost >= budget)
        break;
      address = step.next;
    }
  follow_end (END_BUDGET, 0, 0);
}

void
follow (struct exchange *exchange)
{
  path = &exchange->path;
  path->cost = path->n_branches = 0;
  cost_start (exchange->pid);
  pages_start (exchange);
  if (sigsetjmp (path_ended, false) == 0)
    take_steps (cpu_load (&exchange->registers), exchange->budget);
}
