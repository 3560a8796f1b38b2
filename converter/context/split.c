/* Splitting an execution by calling context.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/context/split.h"

#include "converter/binary/source-map.h"
#include "converter/context/preinline.h"
#include "converter/context/unwind.h"

/* What becomes of a context that was seen.  */
struct context_plan
{
  double weight; /* With all that it calls.  */
  /* The chosen candidate that it is, else the root of its function.  */
  const struct calling_context *candidate;
  struct calling_context *kept; /* Where its ranges go.  */
};

struct planner
{
  struct binary *binary;
  struct context_trie seen, candidates, *kept;
  double hot_weight;
  bool lists_all_hot;
  struct context_plan *plans; /* One for each context of SEEN.  */
};

static void
planner_deinit (struct planner *planner)
{
  context_trie_deinit (&planner->seen);
  context_trie_deinit (&planner->candidates);
  free (planner->plans);
}

static void
weigh_subtrees (struct planner *planner)
{
  for (size_t i = arrlenu (planner->seen.contexts); i-- > 0;)
    {
      const struct calling_context *context = planner->seen.contexts[i];
      planner->plans[i].weight += (double)context->weight;
      if (context->caller)
        planner->plans[context->caller->index].weight
            += planner->plans[i].weight;
    }
}

/* Whether CONTEXT is to be listed, though it is not worth inlining.  */
static bool
is_listed (const struct planner *planner,
           const struct calling_context *context)
{
  double weight = planner->plans[context->index].weight;
  struct identity id;
  return planner->lists_all_hot && weight > 0 && weight >= planner->hot_weight
         && can_have_contexts (planner->binary, context->function)
         && symbol_identity (planner->binary,
                             context->caller->function->code.symbol, &id);
}

/* A context that is not kept joins the base profile of its function, which
   then stands at the root of the contexts that it calls.  */
static void
plan_context (struct planner *planner, const struct calling_context *context)
{
  struct context_plan *plan = &planner->plans[context->index];
  plan->candidate = context_root (&planner->candidates, context->function);
  plan->kept = context_root (planner->kept, context->function);
  if (!context->caller)
    return;
  const struct context_plan *caller = &planner->plans[context->caller->index];
  const struct calling_context *candidate = context_find_callee (
      &planner->candidates, caller->candidate, context->call);
  if (candidate && candidate->is_chosen)
    plan->candidate = candidate;
  else if (!is_listed (planner, context))
    return;
  plan->kept = context_callee (planner->kept, caller->kept, context->call,
                               context->function);
  plan->kept->is_chosen = plan->candidate->is_chosen;
}

/* Move each range to the context that the profile will have it in.  */
static void
keep_contexts (struct planner *planner)
{
  planner->plans
      = XCNEWVEC (struct context_plan, arrlenu (planner->seen.contexts));
  weigh_subtrees (planner);
  ARRAY_FOR_EACH (item, planner->seen.contexts)
    {
      const struct calling_context *context = *item;
      plan_context (planner, context);
      ARRAY_FOR_EACH (range, context->ranges)
        context_add_range (planner->plans[context->index].kept, range);
    }
  context_trie_finish (planner->kept);
}

static const struct symbol *
symbol_of (const struct context_share *share)
{
  return share->context->function->code.symbol;
}

/* Order shares by function, with the base profile first.  */
static int
compare_shares (const void *left, const void *right)
{
  const struct context_share *a = *(struct context_share *const *)left;
  const struct context_share *b = *(struct context_share *const *)right;
  return symbol_of (a) != symbol_of (b)
             ? COMPARE (symbol_of (a)->address, symbol_of (b)->address)
             : COMPARE (a->context->index, b->context->index);
}

/* Count the shares of each function that has a context or calls one.  */
static void
count_shares (struct split_execution *split,
              const struct recorded_binary *samples,
              const struct timer_model *model)
{
  struct calling_context **kept = split->kept.contexts;
  split->shares = XCNEWVEC (struct context_share, arrlenu (kept));
  ARRAY_FOR_EACH (context, kept)
    if ((*context)->caller)
      {
        const struct calling_context *needed[]
            = { *context, (*context)->caller,
                context_root (&split->kept, (*context)->function) };
        for (size_t i = 0; i < ARRAY_SIZE (needed); i++)
          split->shares[needed[i]->index].context = needed[i];
      }

  AUTO_ARRAY struct context_share **shares = NULL;
  for (size_t i = 0; i < arrlenu (kept); i++)
    if (split->shares[i].context)
      arrput (shares, &split->shares[i]);
  ARRAY_SORT (shares, compare_shares);
  for (size_t first = 0, end = 0; first < arrlenu (shares); first = end)
    {
      while (end < arrlenu (shares)
             && symbol_of (shares[end]) == symbol_of (shares[first]))
        end++;
      context_shares_count (shares + first, end - first, samples, model);
    }
}

/* Put each share in its place: at its call, or among the functions.  */
static void
assemble (struct split_execution *split, const struct execution *whole)
{
  struct execution *execution = &split->execution;
  memcpy (execution->totals, whole->totals, sizeof execution->totals);
  SCOPED (map) divided = { 0 };
  for (size_t i = 0; i < arrlenu (split->kept.contexts); i++)
    {
      const struct context_share *share = &split->shares[i];
      const struct calling_context *context = share->context;
      if (context && context->caller)
        {
          struct executed_call *call = &split->shares[context->caller->index]
                                            .counted.calls[context->call];
          call->context = &share->counted;
          call->context_kind
              = context->is_chosen ? INSTANCE_CHOSEN : INSTANCE_CALLED;
        }
      else if (context)
        {
          arrput (execution->functions, share->counted);
          *map_slot_pointer (&divided, context->function) = split;
        }
    }
  ARRAY_FOR_EACH (function, whole->functions)
    if (!map_find_pointer (&divided, function))
      arrput (execution->functions, *function);
}

void
split_execution_init (struct split_execution *split,
                      const struct execution *whole, struct binary *binary,
                      const struct recorded_binary *samples,
                      const struct context_options *options,
                      FILE *unwinder_output)
{
  *split = (struct split_execution){ 0 };
  enum evidence evidence
      = samples->plain.samples ? EVIDENCE_TIMER : EVIDENCE_BRANCH;
  SCOPED (planner) planner = { .binary = binary,
                               .kept = &split->kept,
                               .lists_all_hot = options->lists_all_hot };
  call_graph_init (&split->graph, binary, whole);
  unwind_samples (&planner.seen, &split->graph, samples, options);
  if (unwinder_output)
    unwinder_output_write (&planner.seen, binary, evidence, unwinder_output);

  planner.hot_weight
      = context_trie_weight (&planner.seen) * options->cold_percent / 100;
  preinline (&planner.candidates, &planner.seen, binary, evidence,
             planner.hot_weight);
  keep_contexts (&planner);
  count_shares (split, samples, &whole->timer_model);
  assemble (split, whole);
}

void
split_execution_deinit (struct split_execution *split)
{
  for (size_t i = 0; split->shares && i < arrlenu (split->kept.contexts); i++)
    context_share_deinit (&split->shares[i]);
  free (split->shares);
  arrfree (split->execution.functions);
  context_trie_deinit (&split->kept);
  call_graph_deinit (&split->graph);
}
