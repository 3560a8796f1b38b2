/* Calling contexts, and what was seen to run in each.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/context/trie.h"

/* OWNER is the caller, or for a root its function.  */
struct context_key
{
  const void *owner;
  uintptr_t call;
};

static struct calling_context *
find_or_add (struct context_trie *trie, struct context_key key,
             const struct calling_context *wanted)
{
  void **slot = map_slot (&trie->by_call, &key, sizeof key);
  if (!*slot)
    {
      struct calling_context *added = XNEW (struct calling_context);
      *added = *wanted;
      added->index = arrlenu (trie->contexts);
      arrput (trie->contexts, added);
      *slot = added;
    }
  return *slot;
}

struct calling_context *
context_root (struct context_trie *trie, struct executed_function *function)
{
  return find_or_add (trie, (struct context_key){ function, 0 },
                      &(struct calling_context){ .function = function });
}

struct calling_context *
context_callee (struct context_trie *trie, struct calling_context *caller,
                uint32_t call, struct executed_function *function)
{
  return find_or_add (trie, (struct context_key){ caller, call },
                      &(struct calling_context){ .function = function,
                                                 .caller = caller,
                                                 .call = call,
                                                 .depth = caller->depth + 1 });
}

struct calling_context *
context_suffix (struct context_trie *trie,
                const struct calling_context *context, uint32_t depth)
{
  if (depth == 0 || !context->caller)
    return context_root (trie, context->function);
  return context_callee (trie,
                         context_suffix (trie, context->caller, depth - 1),
                         context->call, context->function);
}

struct calling_context *
context_find_callee (const struct context_trie *trie,
                     const struct calling_context *caller, uint32_t call)
{
  struct context_key key = { caller, call };
  return map_find (&trie->by_call, &key, sizeof key);
}

const struct executed_call *
context_call (const struct calling_context *context)
{
  return &context->caller->function->calls[context->call];
}

void
context_add_range (struct calling_context *context,
                   const struct range_count *range)
{
  context->weight = saturating_add (context->weight, range->count);
  tally_add (&context->tally, (uint64_t)range->first << 32 | range->last,
             range->target,
             &(struct tally_increment){ .count = range->count });
}

static void
finish (struct calling_context *context)
{
  AUTO_ARRAY struct tally_entry *entries = tally_take (&context->tally);
  ARRAY_FOR_EACH (entry, entries)
    {
      struct range_count range = { entry->from >> 32, (uint32_t)entry->from,
                                   entry->to, entry->count };
      arrput (context->ranges, range);
    }
}

void
context_trie_finish (struct context_trie *trie)
{
  ARRAY_FOR_EACH (context, trie->contexts)
    finish (*context);
}

int
range_count_compare (const void *left, const void *right)
{
  const struct range_count *a = left, *b = right;
  if (a->first != b->first)
    return COMPARE (a->first, b->first);
  return a->last != b->last ? COMPARE (a->last, b->last)
                            : COMPARE (a->target, b->target);
}

double
context_trie_weight (const struct context_trie *trie)
{
  double weight = 0;
  ARRAY_FOR_EACH (context, trie->contexts)
    weight += (double)(*context)->weight;
  return weight;
}

void
context_trie_deinit (struct context_trie *trie)
{
  ARRAY_FOR_EACH (context, trie->contexts)
    {
      tally_deinit (&(*context)->tally);
      arrfree ((*context)->ranges);
      free (*context);
    }
  arrfree (trie->contexts);
  map_deinit (&trie->by_call);
}
