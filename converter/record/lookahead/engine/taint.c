/* Which steps of a path depend on the time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/engine/taint.h"

#include "converter/record/lookahead/engine/path-end.h"
#include "converter/record/lookahead/engine/time-tests.h"

#include <stddef.h>

#define WORD_SIZE 4
#define MAX_WORDS 256

/* A function that has not returned after so many is a main loop.  */
#define MAX_GAP_STEPS 500

static struct span vdso;
static bool has_met_vdso;

static uint32_t tainted_registers;
static uint64_t tainted_words[MAX_WORDS]; /* Their addresses.  */
static size_t n_words;

/* How many returns end the gap, or 0 if there is none.  */
static int returns_due;
static int gap_steps; /* Those of its steps that have been seen.  */

void
taint_start (struct span span)
{
  time_tests_start ();
  vdso = span;
  tainted_registers = n_words = returns_due = gap_steps = 0;
  has_met_vdso = false;
}

struct data_flow *
taint_prepare (uint64_t address)
{
  static struct data_flow flow;
  bool is_in_vdso = span_holds (vdso, address);
  has_met_vdso |= is_in_vdso;
  if (!has_met_vdso)
    return NULL;
  flow = (struct data_flow){ .may_read_clock = is_in_vdso };
  return &flow;
}

/* Return the whole words that SPAN touches.  */
static struct span
words_of (struct span span)
{
  return (struct span){ span.start & -WORD_SIZE, span.end };
}

static bool
is_tainted (struct span span)
{
  if (span.start == span.end)
    return false;
  for (size_t i = 0; i < n_words; i++)
    if (span_holds (words_of (span), tainted_words[i]))
      return true;
  return span_holds (vdso, span.start);
}

static void
set_taint (struct span span, bool tainted)
{
  for (size_t i = n_words; i-- > 0;)
    if (tainted ? span_holds (words_of (span), tainted_words[i])
                : (tainted_words[i] >= span.start
                   && tainted_words[i] + WORD_SIZE <= span.end))
      tainted_words[i] = tainted_words[--n_words];
  for (uint64_t word = words_of (span).start; tainted && word < span.end;
       word += WORD_SIZE)
    {
      if (n_words == MAX_WORDS)
        end_path (END_TIME, 0, 0);
      tainted_words[n_words++] = word;
    }
}

/* The vDSO tests the time, but its status does not depend on that.  */
static void
leave_function (const struct cpu_step *step)
{
  if (returns_due == 1 && span_holds (vdso, step->next))
    return;
  if (--returns_due == 0 && !span_holds (vdso, step->address))
    tainted_registers |= CPU_RESULT_REGISTERS;
}

bool
taint_observe (const struct cpu_step *step)
{
  const struct data_flow *flow = step->flow;
  if (!flow)
    {
      if (step->has_choice)
        time_tests_check (step);
      return false;
    }
  bool tainted = (flow->reads_clock || step->reads & tainted_registers
                  || is_tainted (flow->source));
  if (tainted && step->has_choice && !returns_due
      && (flow->may_read_clock || !time_tests_judge (step)))
    returns_due = 1;
  bool is_in_gap = returns_due;
  gap_steps = is_in_gap ? gap_steps + 1 : 0;
  if (gap_steps > MAX_GAP_STEPS || (tainted && flow->hides_data))
    end_path (END_TIME, 0, 0);

  tainted_registers = (tainted ? tainted_registers | step->writes
                               : tainted_registers & ~step->writes);
  /* Of what a gap stores, only the stack is gone when it ends.  */
  if (flow->destination.start != flow->destination.end)
    set_taint (flow->destination,
               tainted || (is_in_gap && !flow->stores_to_stack));

  if (is_in_gap && step->taken && step->kind == BRANCH_CALL)
    returns_due++;
  else if (is_in_gap && step->taken && step->kind == BRANCH_RETURN)
    leave_function (step);
  return tainted || is_in_gap;
}

bool
taint_was_in_gap (void)
{
  return gap_steps > 0;
}
