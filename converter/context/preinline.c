/* Choosing the calling contexts that are worth inlining.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* GCC inlines hot calls by itself, and gives each copy the callee's average
   counts.  So a context is_profitable only where the average would mislead:
   its own copy is worth its size if enough of the run then takes other paths.
 */

#include "converter/context/preinline.h"

#include "common/profile/name.h"
#include "converter/correlate/source-points.h"
#include "common/util/params.h"

#include <math.h>

struct preinliner
{
  struct context_trie *candidates;
  struct binary *binary;
  enum evidence evidence;
  double hot_weight, total_weight;
  struct context_trie seen_without_callers;
};

/* Return RANGE of FUNCTION without what says nothing of its own paths.  */
static struct range_count
path_taken (const struct preinliner *preinliner,
            const struct executed_function *function, struct range_count range)
{
  const struct machine_function *code = &function->code;
  if (code->instructions[range.last].control == CONTROL_RETURN)
    range.target = 0;
  if (preinliner->evidence == EVIDENCE_TIMER)
    range.first = range.last
        = code->blocks[machine_block_of (code, range.first)].first;
  return range;
}

/* Add CONTEXT to each candidate that it ends in.  */
static void
add_to_candidates (struct preinliner *preinliner,
                   const struct calling_context *context)
{
  if (!context->caller)
    context_root (&preinliner->seen_without_callers, context->function)->weight
        = context->weight;
  for (uint32_t depth = 0; depth <= context->depth
                           && depth <= (uint32_t)params.max_preinline_depth;
       depth++)
    {
      struct calling_context *candidate
          = context_suffix (preinliner->candidates, context, depth);
      ARRAY_FOR_EACH (range, context->ranges)
        {
          struct range_count path
              = path_taken (preinliner, context->function, *range);
          context_add_range (candidate, &path);
        }
    }
}

/* Return how many ranges of PART lie where WHOLE, which includes it, would
   not have put them.  */
static double
excess_count (const struct calling_context *part,
              const struct calling_context *whole)
{
  double share = (double)part->weight / (double)whole->weight, sum = 0;
  ARRAY_FOR_EACH (range, part->ranges)
    {
      const struct range_count *all
          = bsearch (range, whole->ranges, arrlenu (whole->ranges),
                     sizeof *all, range_count_compare);
      double expected = all ? share * (double)all->count : 0;
      double noise
          = params.context_noise_deviations * sqrt (expected * (1 - share));
      sum += fmax ((double)range->count - expected - noise, 0);
    }
  return sum;
}

static bool
is_own_tail (const struct symbol *callee, const struct symbol *caller)
{
  if (!symbol_is_split_tail (callee))
    return false;
  AUTO_FREE char *callee_name = name_canonical (callee->name);
  AUTO_FREE char *caller_name = name_canonical (caller->name);
  return strcmp (callee_name, caller_name) == 0;
}

bool
can_have_contexts (struct binary *binary,
                   const struct executed_function *function)
{
  const struct symbol *symbol = function->code.symbol;
  ARRAY_FOR_EACH (call, function->calls)
    if (is_own_tail (call->callee, symbol))
      return false;
  struct identity id;
  return !symbol_is_split_tail (symbol)
         && symbol_identity (binary, symbol, &id);
}

/* Whether the unit of HOST is likely to have the body of CALLEE.  */
static bool
has_body (struct binary *binary, const struct executed_function *host,
          const struct executed_function *callee)
{
  SCOPED (source_map) ours = { 0 };
  SCOPED (source_map) theirs = { 0 };
  return source_map_init (&ours, binary, host->code.symbol)
         && source_map_init (&theirs, binary, callee->code.symbol)
         && (theirs.unit == ours.unit
             || theirs.unit != theirs.scopes[0].id.source);
}

/* Where stacks are poor, branch records still reveal the callers of code near
   a return, which then seems to differ from the rest.  */
static bool
has_known_callers (struct preinliner *preinliner,
                   struct executed_function *function)
{
  uint64_t all = context_root (preinliner->candidates, function)->weight;
  uint64_t unknown
      = context_root (&preinliner->seen_without_callers, function)->weight;
  return (double)(all - unknown)
         >= params.min_known_caller_share * (double)all;
}

/* Whether CANDIDATE, which is no root, could be given a copy of its own.  */
static bool
can_inline (struct preinliner *preinliner,
            const struct calling_context *candidate)
{
  const struct calling_context *host = candidate;
  while (host->caller)
    {
      host = host->caller;
      if (host->function == candidate->function)
        return false;
    }
  return candidate->weight >= (uint64_t)params.min_context_samples
         && has_known_callers (preinliner, candidate->function)
         && can_have_contexts (preinliner->binary, candidate->function)
         && has_body (preinliner->binary, host->function, candidate->function);
}

/* Return the bytes that choosing CANDIDATE would add.  */
static uint64_t
added_size (const struct calling_context *candidate)
{
  uint64_t size = 0;
  for (; candidate->caller && !candidate->is_chosen;
       candidate = candidate->caller)
    size += candidate->function->code.symbol->size;
  return size;
}

/* Whether CANDIDATE differs enough from what it would be counted with.  */
static bool
is_profitable (const struct preinliner *preinliner,
               const struct calling_context *candidate,
               const struct calling_context *average)
{
  double gain = excess_count (candidate, average);
  uint64_t size = added_size (candidate);
  double min_difference = preinliner->evidence == EVIDENCE_BRANCH
                              ? params.min_context_difference
                              : params.min_timer_context_difference;
  return size <= (uint64_t)params.max_preinline_size
         && gain >= min_difference * (double)candidate->weight
         && gain >= params.preinline_byte_cost * (double)size
                        * preinliner->total_weight;
}

/* Choose CANDIDATE and its callers, if all can be inlined.  */
static bool
choose (struct preinliner *preinliner, struct calling_context *candidate)
{
  if (!candidate->caller || candidate->is_chosen)
    return true;
  candidate->is_chosen = can_inline (preinliner, candidate)
                         && choose (preinliner, candidate->caller);
  return candidate->is_chosen;
}

/* Consider the hot candidates of DEPTH.  A call that is worth inlining into a
   function is so in the copies of that function too.  */
static void
choose_at_depth (struct preinliner *preinliner, uint32_t depth)
{
  struct context_trie *candidates = preinliner->candidates;
  for (size_t i = 0; i < arrlenu (candidates->contexts); i++)
    {
      struct calling_context *candidate = candidates->contexts[i];
      if (candidate->depth != depth
          || candidate->weight < (uint64_t)params.min_context_samples
          || (double)candidate->weight < preinliner->hot_weight)
        continue;
      const struct calling_context *shorter
          = context_suffix (candidates, candidate, depth - 1);
      if ((shorter->is_chosen && candidate->caller->is_chosen)
          || is_profitable (preinliner, candidate, shorter))
        choose (preinliner, candidate);
    }
}

void
preinline (struct context_trie *candidates, const struct context_trie *seen,
           struct binary *binary, enum evidence evidence, double hot_weight)
{
  struct preinliner preinliner
      = { candidates, binary, evidence, hot_weight,
          .total_weight = context_trie_weight (seen) };
  ARRAY_FOR_EACH (context, seen->contexts)
    if ((*context)->weight)
      add_to_candidates (&preinliner, *context);
  context_trie_finish (candidates);
  for (uint32_t depth = 1; depth <= (uint32_t)params.max_preinline_depth;
       depth++)
    choose_at_depth (&preinliner, depth);
  context_trie_deinit (&preinliner.seen_without_callers);
}
