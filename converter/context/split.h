/* Splitting an execution by calling context.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONTEXT_SPLIT_H
#define AFDO_CONTEXT_SPLIT_H

#include "converter/context/call-graph.h"
#include "converter/context/context-options.h"
#include "converter/context/shares.h"

struct split_execution
{
  /* Its functions have their base profiles, and their calls the contexts.  It
     borrows its parts from the rest, and from the whole execution.  */
  struct execution execution;

  struct call_graph graph;
  struct context_trie kept;
  struct context_share *shares; /* One for each context of KEPT.  */
};

/* Split WHOLE, which SAMPLES of BINARY gave, by their call stacks.  What the
   unwinder finds goes to UNWINDER_OUTPUT, unless that is null.  */
void split_execution_init (struct split_execution *split,
                           const struct execution *whole,
                           struct binary *binary,
                           const struct recorded_binary *samples,
                           const struct context_options *options,
                           FILE *unwinder_output);
void split_execution_deinit (struct split_execution *split);

#endif
