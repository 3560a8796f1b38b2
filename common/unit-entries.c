/* Keep a hot loop hot when the rare call that leads to it got no sample.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* On inlining, GCC scales the callee's counts by those of the call over those
   of the entry.  Where both are below what sampling resolves, that ratio is
   noise, and often zero.  So such entries, and the calls of them, all get the
   count of one sample.  */

#include "common/unit-private.h"

#include "common/base.h"

#include <math.h>

/* How many samples make a function's counts worth keeping.  */
#define MIN_SAMPLES 8

struct raising
{
  struct catalog *catalog;
  double grain;
  bool sees_other_units;
  /* By declaration: the address of SELDOM or of ORDINARY.  */
  struct map verdicts;
  char seldom, ordinary;
};

static void **
verdict_on (struct raising *raising, const struct declaration *function)
{
  return map_slot_pointer (&raising->verdicts, function);
}

static void
judge (struct raising *raising, const struct declaration *function,
       double entries, double busiest)
{
  bool seldom
      = entries < raising->grain && busiest >= MIN_SAMPLES * raising->grain;
  *verdict_on (raising, function)
      = seldom ? &raising->seldom : &raising->ordinary;
}

static bool
is_seldom_entered (struct raising *raising, const struct declaration *function)
{
  if (!*verdict_on (raising, function) && raising->sees_other_units)
    {
      const struct listing *own
          = catalog_own_profile (raising->catalog, function);
      judge (raising, function,
             own ? instance_entries (raising->catalog, own->instance) : 0,
             own ? own->weight : 0);
    }
  return *verdict_on (raising, function) == &raising->seldom;
}

/* Raise what FUNCTION needs raised.  Return whether that makes it seldom
   entered itself, so that its callers need another look.  */
static bool
raise_calls (struct raising *raising, struct function_counts *function)
{
  const struct body *body = function->body;
  double *blocks = function->blocks;
  bool leads_on = false;
  for (size_t i = 0; i < body->n_statements; i++)
    {
      const struct body_statement *call = &body->statements[i];
      if (!call->callee || (blocks && blocks[call->place] > raising->grain)
          || !is_seldom_entered (raising, call->callee))
        continue;
      leads_on = true;
      if (blocks)
        blocks[call->place] = raising->grain;
    }

  void **verdict = verdict_on (raising, body->frames[0].function);
  bool changed = leads_on && *verdict != &raising->seldom
                 && (!blocks || blocks[0] < raising->grain);
  if (changed)
    *verdict = &raising->seldom;
  if (*verdict != &raising->seldom)
    return false;
  if (blocks)
    blocks[0] = raising->grain;
  else
    function->status = FUNCTION_UNKNOWN;
  return changed;
}

void
raise_rare_entries (struct unit *unit, struct function_counts *functions,
                    size_t n, bool sees_other_units)
{
  struct raising raising = { .catalog = &unit->catalog,
                             .grain = unit_grain (unit),
                             .sees_other_units = sees_other_units };
  for (const struct function_counts *function = functions;
       function < functions + n; function++)
    judge (&raising, function->body->frames[0].function,
           function->blocks ? function->blocks[0] : 0,
           busiest_block (function));

  for (bool changed = true; changed;)
    {
      changed = false;
      for (size_t i = 0; i < n; i++)
        changed |= raise_calls (&raising, &functions[i]);
    }
  map_deinit (&raising.verdicts);
}
