/* Following one thread for a stretch.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/engine/follow.h"

#include "converter/record/lookahead/engine/cost.h"
#include "converter/record/lookahead/engine/cpu.h"
#include "converter/record/lookahead/engine/pages.h"
#include "converter/record/lookahead/engine/path-end.h"
#include "converter/record/lookahead/engine/taint.h"
#include "converter/record/lookahead/engine/values.h"

/* How far past the budget to look for the branch that ends the last range.  */
#define MAX_OVERRUN 4096

static struct branch_path *path;

/* Add to the path what there is to learn from STEP.  Every instruction that
   was followed comes through here.  */
static void
observe (const struct cpu_step *step)
{
  enum prediction prediction = predictor_judge (step);
  values_observe (step, prediction, taint_observe (step));
  path->cost = cost_after (step, prediction);
  if (step->taken)
    path->branches[path->n_branches++]
        = (struct path_branch){ step->address, step->next,
                                path->cost,    step->kind,
                                step->length,  taint_was_in_gap () };
}

static void
take_steps (struct exchange *exchange)
{
  uint64_t address = cpu_load (&exchange->registers);
  cost_start (exchange, address);
  uint32_t budget = exchange->budget;
  while (path->n_branches < MAX_BRANCHES && path->cost < budget + MAX_OVERRUN)
    {
      struct cpu_step step
          = { .address = address, .flow = taint_prepare (address) };
      cpu_step (&step);
      observe (&step);
      if (step.taken && path->cost >= budget)
        break;
      address = step.next;
    }
  end_path (END_BUDGET, 0, 0);
}

void
follow (struct exchange *exchange)
{
  path = &exchange->path;
  path->cost = path->n_branches = 0;
  pages_start (exchange);
  taint_start (exchange->vdso);
  values_start (exchange);
  run_until_path_ends (take_steps, exchange);
  if (taint_was_in_gap () && path->end != END_BUDGET)
    path->end = END_TIME;
}
