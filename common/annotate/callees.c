/* Keep a function that seldom ran from staying cold once a changed test leads
   to it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/steps.h"

#include "common/util/base.h"
#include "common/util/params.h"

static bool
has_changed_test (const struct function_counts *function)
{
  ARRAY_FOR_EACH (match, function->matches)
    if (match->changed_tests)
      return true;
  return false;
}

/* Scale FUNCTION up to CALLS entries, if it has clearly fewer.  */
static bool
raise_entries (struct function_counts *function, double calls)
{
  double entries = function->flow.blocks[0];
  /* The ratio of a long loop to a rare entry is noise.  */
  if (entries <= 0 || calls < params.min_call_excess * entries
      || busiest_count (&function->flow) > calls)
    return false;
  body_counts_scale (&function->flow, calls / entries);
  return true;
}

void
warm_callees (struct function_counts *functions, size_t n)
{
  /* Each function leaves this when it joins the callers.  */
  SCOPED (map) unchanged = { 0 };
  AUTO_ARRAY const struct function_counts **callers = NULL;
  for (struct function_counts *function = functions; function < functions + n;
       function++)
    if (function->flow.blocks && has_changed_test (function))
      arrput (callers, function);
    else if (function->flow.blocks)
      *map_slot_pointer (&unchanged, function->body->frames[0].function)
          = function;

  for (size_t next = 0; next < arrlenu (callers); next++)
    {
      const struct function_counts *caller = callers[next];
      for (size_t i = 0; i < caller->body->n_statements; i++)
        {
          const struct body_statement *call = &caller->body->statements[i];
          struct function_counts *callee
              = map_find_pointer (&unchanged, call->callee);
          if (!callee
              || !raise_entries (callee, caller->flow.blocks[call->place]))
            continue;
          *map_slot_pointer (&unchanged, call->callee) = NULL;
          arrput (callers, callee);
        }
    }
}
