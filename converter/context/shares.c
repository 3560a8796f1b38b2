/* Dividing the counts of a function among its calling contexts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Each context is first counted from its own ranges.  Those are only some
   of the samples, so the results serve as proportions.  */

#include "converter/context/shares.h"

#include "converter/estimate/timer/counts.h"

/* The counts of FUNCTION are numbered: its entry, blocks, edges and calls.
   Return those of number INDEX, or null after the last.  */
static struct counts *
nth_counts (struct executed_function *function, size_t index)
{
  if (index-- == 0)
    return &function->entry;
  if (index < arrlenu (function->blocks))
    return &function->blocks[index];
  index -= arrlenu (function->blocks);
  if (index < arrlenu (function->edges))
    return &function->edges[index];
  index -= arrlenu (function->edges);
  return index < arrlenu (function->calls) ? &function->calls[index].counts
                                           : NULL;
}

/* Give SHARE the form of its function, with no counts.  */
static void
start_share (struct context_share *share)
{
  const struct executed_function *whole = share->context->function;
  struct executed_function *counted = &share->counted;
  *counted = (struct executed_function){ .code = whole->code,
                                         .values = whole->values,
                                         .first_run = share->context->caller
                                                          ? 0
                                                          : whole->first_run };
  arrsetlen (counted->blocks, arrlenu (whole->blocks));
  arrsetlen (counted->edges, arrlenu (whole->edges));
  ARRAY_FOR_EACH (call, whole->calls)
    arrput (counted->calls, *call);
  struct counts *counts;
  for (size_t i = 0; (counts = nth_counts (counted, i)); i++)
    *counts = (struct counts){ 0 };
}

void
context_share_deinit (struct context_share *share)
{
  share->counted.code = (struct machine_function){ 0 };
  share->counted.values = NULL;
  executed_function_deinit (&share->counted);
}

static void
add_range (struct counts *counts, const struct range_count *range)
{
  counts_add (counts, &(struct counts){ .of[EVIDENCE_BRANCH] = range->count });
}

static void
count_range (struct executed_function *function,
             const struct range_count *range)
{
  const struct machine_function *code = &function->code;
  uint32_t first = machine_block_of (code, range->first);
  uint32_t last = machine_block_of (code, range->last);
  if (code->instructions[range->first].address == code->symbol->address)
    add_range (&function->entry, range);
  for (uint32_t block = first; block <= last; block++)
    if (code->blocks[block].first >= range->first)
      add_range (&function->blocks[block], range);

  for (size_t i = machine_first_edge_from (code, first);
       i < arrlenu (code->edges) && code->edges[i].src < last; i++)
    if (!code->edges[i].taken)
      add_range (&function->edges[i], range);
  ptrdiff_t target = machine_instruction_at (code, range->target);
  ptrdiff_t edge
      = target < 0 ? -1 : machine_taken_edge (code, range->last, target);
  if (edge >= 0 && code->blocks[code->edges[edge].dest].first == target)
    add_range (&function->edges[edge], range);

  struct executed_call *calls = function->calls;
  for (size_t next = PARTITION_POINT (i, arrlenu (calls),
                                      calls[i].instruction < range->last);
       next < arrlenu (calls) && calls[next].instruction == range->last;
       next++)
    if (calls[next].callee->address == range->target)
      add_range (&calls[next].counts, range);
}

static void
count_plain_samples (struct context_share *share,
                     const struct timer_model *model)
{
  struct executed_function *function = &share->counted;
  function->plain_samples
      = XCNEWVEC (double, arrlenu (function->code.instructions));
  ARRAY_FOR_EACH (range, share->context->ranges)
    function->plain_samples[range->first] += (double)range->count;
  count_timer_samples_alone (function, model);
  ARRAY_FOR_EACH (call, function->calls)
    call->counts
        = function
              ->blocks[machine_block_of (&function->code, call->instruction)];
}

/* Replace the proportions that the N SHARES have for their counts of number
   INDEX by parts of TOTAL.  Code that none was seen to run goes by their
   weights, and failing that to the base profile.  */
static void
divide (struct context_share *const *shares, size_t n, size_t index,
        enum evidence evidence, uint64_t total)
{
  double proportions = 0, weights = 0;
  for (size_t i = 0; i < n; i++)
    {
      proportions
          += (double)nth_counts (&shares[i]->counted, index)->of[evidence];
      weights += (double)shares[i]->context->weight;
    }

  /* Rounding the running sum, not each part, keeps the total exact.  */
  long double reached = 0;
  uint64_t given = 0;
  for (size_t i = n - 1; i > 0; i--)
    {
      uint64_t *count = &nth_counts (&shares[i]->counted, index)->of[evidence];
      if (proportions > 0)
        reached += (long double)*count / proportions;
      else if (weights > 0)
        reached += (long double)shares[i]->context->weight / weights;
      long double exact = reached * total + 0.5L;
      uint64_t due = exact < total ? (uint64_t)exact : total;
      *count = due - given;
      given = due;
    }
  nth_counts (&shares[0]->counted, index)->of[evidence] = total - given;
}

/* Divide the margin of TOTAL like its count, or evenly if that is 0.  */
static void
divide_margin (struct context_share *const *shares, size_t n, size_t index,
               const struct counts *total)
{
  uint64_t whole = total->of[EVIDENCE_TIMER];
  for (size_t i = 0; i < n; i++)
    {
      struct counts *part = nth_counts (&shares[i]->counted, index);
      unsigned __int128 scaled
          = (unsigned __int128)total->margin * part->of[EVIDENCE_TIMER];
      part->margin = whole ? (scaled + whole - 1) / whole : total->margin / n;
    }
}

void
context_shares_count (struct context_share *const *shares, size_t n,
                      const struct recorded_binary *samples,
                      const struct timer_model *model)
{
  for (size_t i = 0; i < n; i++)
    {
      struct context_share *share = shares[i];
      start_share (share);
      if (!samples->plain.samples)
        {
          ARRAY_FOR_EACH (range, share->context->ranges)
            count_range (&share->counted, range);
        }
      else if (share->context->ranges)
        count_plain_samples (share, model);
    }

  const struct counts *total;
  for (size_t i = 0; (total = nth_counts (shares[0]->context->function, i));
       i++)
    {
      for (int evidence = 0; evidence < N_EVIDENCES; evidence++)
        divide (shares, n, i, evidence, total->of[evidence]);
      divide_margin (shares, n, i, total);
    }
}
