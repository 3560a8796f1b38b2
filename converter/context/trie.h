/* Calling contexts, and what was seen to run in each.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONTEXT_TRIE_H
#define AFDO_CONTEXT_TRIE_H

#include "converter/estimate/execution.h"
#include "converter/input/tally.h"

/* A range of branch records within a function.  A plain sample is a range of
   one instruction.  */
struct range_count
{
  uint32_t first, last; /* Indexes of instructions.  */
  uint64_t target; /* The address that LAST went to; 0 if it is not known.  */
  uint64_t count;
};

/* A function, and the calls that led to it as far as they are known.  */
struct calling_context
{
  struct executed_function *function;
  struct calling_context *caller; /* Null for a root.  */
  uint32_t call;                  /* An index into the caller's calls.  */
  uint32_t depth;                 /* The number of callers.  */
  size_t index;                   /* In the trie.  */
  bool is_chosen;                 /* It is worth inlining.  */

  uint64_t weight;            /* The sum of the ranges' counts.  */
  struct tally tally;         /* The ranges until the trie is finished.  */
  struct range_count *ranges; /* Then an stb array, in order.  */
};

/* A zeroed trie is empty.  Contexts never move.  */
struct context_trie
{
  struct calling_context **contexts; /* An stb array; callers come first.  */
  struct map by_call;
};

/* Each of the next three returns a context, and first adds it to TRIE if it is
   missing.  */
struct calling_context *context_root (struct context_trie *trie,
                                      struct executed_function *function);

/* FUNCTION is the callee of call number CALL.  */
struct calling_context *context_callee (struct context_trie *trie,
                                        struct calling_context *caller,
                                        uint32_t call,
                                        struct executed_function *function);

/* It has only the innermost DEPTH callers of CONTEXT, which may lie in another
   trie.  */
struct calling_context *context_suffix (struct context_trie *trie,
                                        const struct calling_context *context,
                                        uint32_t depth);

/* Like context_callee, but return null if it is missing.  */
struct calling_context *
context_find_callee (const struct context_trie *trie,
                     const struct calling_context *caller, uint32_t call);

/* Return the call that leads to CONTEXT, which is no root.  */
const struct executed_call *
context_call (const struct calling_context *context);

void context_add_range (struct calling_context *context,
                        const struct range_count *range);

/* Make the ranges of TRIE readable, once all have been added.  */
void context_trie_finish (struct context_trie *trie);

/* Return the sum of the weights in TRIE.  */
double context_trie_weight (const struct context_trie *trie);

/* Order ranges by all but their counts.  */
int range_count_compare (const void *left, const void *right);

void context_trie_deinit (struct context_trie *trie);

#endif
