/* Finding the calling context of each range and plain sample.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* A call stack shows the moment of its sample.  Undoing the recorded branches,
   newest first, gives the stack of each earlier range.  Stacks from code
   without frame pointers hold anything, so a frame counts only if it is a call
   that can have led to the function within it.  */

#include "converter/context/unwind.h"

#include "common/util/params.h"

#include <sys/param.h>

/* A call in progress.  Both are null for code that we cannot see.  */
struct call_frame
{
  struct site call;
  struct calling_context *context;
};

struct unwinder
{
  struct context_trie *trie;
  struct call_graph *graph;
  const struct context_options *options;
  struct call_frame *stack; /* An stb array, outermost first.  */
};

static uint32_t
depth_limit (const struct unwinder *unwinder)
{
  ptrdiff_t size = arrlen (unwinder->trie->contexts);
  uint32_t limit = unwinder->options->max_depth;
  if (size < params.max_deep_contexts)
    return limit;
  return size / 2 < params.max_deep_contexts
             ? MIN (limit, (uint32_t)params.short_context_depth)
             : 0;
}

static bool
is_same_call (const struct calling_context *a, const struct calling_context *b)
{
  return a->caller->function == b->caller->function
         && context_call (a)->instruction == context_call (b)->instruction;
}

/* Whether the LENGTH calls that lead to A are those that lead to B.  */
static bool
is_repeat (const struct calling_context *a, const struct calling_context *b,
           uint32_t length)
{
  for (; length > 0; length--, a = a->caller, b = b->caller)
    if (!is_same_call (a, b))
      return false;
  return true;
}

/* If the last calls to CONTEXT repeat those before them, return the context
   that the first of the two runs ends in.  Otherwise return CONTEXT.  */
static const struct calling_context *
fold_recursion (const struct calling_context *context, uint32_t max_length)
{
  const struct calling_context *earlier = context->caller;
  for (uint32_t length = 1;
       length <= max_length && 2 * length <= context->depth;
       length++, earlier = earlier->caller)
    if (is_repeat (context, earlier, length))
      return earlier;
  return context;
}

/* Return the context that call number CALL of CALLER leads to.  */
static struct calling_context *
descend (struct unwinder *unwinder, struct calling_context *caller,
         uint32_t call)
{
  struct calling_context callee = { .function = function_table_get (
                                        &unwinder->graph->functions,
                                        caller->function->calls[call].callee),
                                    .caller = caller,
                                    .call = call,
                                    .depth = caller->depth + 1 };
  callee.caller
      = fold_recursion (&callee, unwinder->options->max_recursion)->caller;
  uint32_t limit = depth_limit (unwinder);
  return callee.caller->depth < limit
             ? context_callee (unwinder->trie, callee.caller, call,
                               callee.function)
             : context_suffix (unwinder->trie, &callee, limit);
}

/* Return the context of FUNCTION, which runs on top of the stack.  */
static struct calling_context *
context_of (struct unwinder *unwinder, struct executed_function *function)
{
  const struct call_frame *top
      = arrlen (unwinder->stack) ? &arrlast (unwinder->stack) : NULL;
  const struct call_path *path
      = top && top->context
            ? call_graph_path (unwinder->graph, top->call, function)
            : NULL;
  if (!path || path->length == 0)
    return context_root (unwinder->trie, function);
  struct calling_context *context = top->context;
  for (uint32_t i = 0; i < path->length; i++)
    context = descend (unwinder, context, path->calls[i]);
  return context;
}

static bool
is_top (const struct unwinder *unwinder, struct site call)
{
  if (arrlen (unwinder->stack) == 0)
    return false;
  struct site top = arrlast (unwinder->stack).call;
  return top.function == call.function && top.instruction == call.instruction;
}

/* Push CALL.  One frame stands for any number that we cannot see.  */
static void
push (struct unwinder *unwinder, struct site call)
{
  if (!call.function && is_top (unwinder, call))
    return;
  struct call_frame frame
      = { call, call.function ? context_of (unwinder, call.function) : NULL };
  arrput (unwinder->stack, frame);
}

/* Pop CALL, unless the stack has missed it.  */
static void
pop (struct unwinder *unwinder, struct site call)
{
  if (is_top (unwinder, call))
    (void)arrpop (unwinder->stack);
}

static void
clear_stack (struct unwinder *unwinder)
{
  if (unwinder->stack)
    arrdeln (unwinder->stack, 0, arrlenu (unwinder->stack));
}

/* Take the stack back to before the branch from SOURCE to TARGET, which lies
   at TARGET_OFFSET.  Jumps leave it as it is, even to other functions.  */
static void
undo_branch (struct unwinder *unwinder, struct site source, struct site target,
             uint64_t target_offset)
{
  const struct site unseen = { 0 };
  if (site_is_call (source))
    {
      pop (unwinder, unseen);
      pop (unwinder, source);
    }
  else if (source.function)
    {
      if (site_instruction (source)->control == CONTROL_RETURN)
        push (unwinder,
              call_graph_return_site (unwinder->graph, target_offset));
    }
  else if (target.function && site_starts_function (target))
    pop (unwinder, unseen);
  else if (target.function)
    push (unwinder, call_graph_return_site (unwinder->graph, target_offset));
}

/* BRANCHES has the source and the target of each branch of SAMPLE.  */
static void
unwind_branches (struct unwinder *unwinder, const struct stored_sample *sample,
                 const uint64_t *branches)
{
  struct site last = { 0 }, next = { 0 };
  for (size_t i = 0; i < sample->n_branches; i++, branches += 2)
    {
      struct site first = call_graph_site (unwinder->graph, branches[1]);
      if (first.function && sites_run_straight (first, last))
        context_add_range (
            context_of (unwinder, first.function),
            &(struct range_count){
                first.instruction, last.instruction,
                next.function ? site_instruction (next)->address : 0,
                sample->count });
      else if (i > 0 && (first.function || last.function))
        clear_stack (unwinder); /* Branches are missing.  */

      next = first;
      last = call_graph_site (unwinder->graph, branches[0]);
      undo_branch (unwinder, last, first, branches[1]);
    }
}

static void
unwind_sample (struct unwinder *unwinder, const struct stored_sample *sample,
               const uint64_t *offsets)
{
  clear_stack (unwinder);
  for (size_t i = sample->n_callers; i > 0; i--)
    push (unwinder, call_graph_return_site (unwinder->graph, offsets[i]));
  if (sample->n_branches)
    {
      unwind_branches (unwinder, sample, offsets + 1 + sample->n_callers);
      return;
    }
  struct site site = call_graph_site (unwinder->graph, offsets[0]);
  if (site.function)
    context_add_range (context_of (unwinder, site.function),
                       &(struct range_count){ site.instruction,
                                              site.instruction, 0,
                                              sample->count });
}

void
unwind_samples (struct context_trie *trie, struct call_graph *graph,
                const struct recorded_binary *samples,
                const struct context_options *options)
{
  struct unwinder unwinder = { trie, graph, options, NULL };
  const uint64_t *offsets = samples->stacks.offsets;
  ARRAY_FOR_EACH (sample, samples->stacks.samples)
    {
      /* Among samples with branch records, those without are not counted.  */
      if (sample->n_branches || samples->plain.samples)
        unwind_sample (&unwinder, sample, offsets);
      offsets += stored_sample_size (sample);
    }
  arrfree (unwinder.stack);
  context_trie_finish (trie);
}
