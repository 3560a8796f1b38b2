/* Folded stacks, as flame graphs are made from.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/export.h"

#include "common/util/base.h"
#include "converter/report/weight.h"
#include "converter/util/display.h"

struct folded_stack
{
  char *frames;
  uint64_t weight;
};

/* Add INSTANCE and all within it.  OUTER is null for a function.  */
static void
add_stacks (struct folded_stack **stacks, const struct profile *profile,
            const char *outer, const struct instance *instance)
{
  if (!instance_was_sampled (profile, instance))
    return;
  AUTO_FREE char *demangled = display_name (instance->id.name, false);
  AUTO_FREE char *name = printable (demangled);
  for (char *semicolon = name; (semicolon = strchr (semicolon, ';'));)
    *semicolon = '?';
  struct folded_stack stack
      = { outer ? concat (outer, ";", name, NULL) : xstrdup (name),
          instance_weight (profile,
                           &(struct instance){ .points = instance->points }) };
  arrput (*stacks, stack);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    add_stacks (stacks, profile, stack.frames, *inlined);
}

static int
compare_stacks (const void *left, const void *right)
{
  const struct folded_stack *a = left, *b = right;
  return strcmp (a->frames, b->frames);
}

void
export_folded (const struct profile *profile, FILE *stream)
{
  AUTO_ARRAY struct folded_stack *stacks = NULL;
  ARRAY_FOR_EACH (function, profile->functions)
    add_stacks (&stacks, profile, NULL, *function);
  ARRAY_SORT (stacks, compare_stacks);
  ARRAY_FOR_EACH (stack, stacks)
    {
      if (stack != &arrlast (stacks) && compare_stacks (stack, stack + 1) == 0)
        stack[1].weight = saturating_add (stack[1].weight, stack->weight);
      else if (stack->weight)
        fprintf (stream, "%s %" PRIu64 "\n", stack->frames, stack->weight);
      free (stack->frames);
    }
}
