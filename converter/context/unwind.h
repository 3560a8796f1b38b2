/* Finding the calling context of each range and plain sample.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONTEXT_UNWIND_H
#define AFDO_CONTEXT_UNWIND_H

#include "converter/context/call-graph.h"
#include "converter/context/context-options.h"
#include "converter/context/trie.h"

/* Fill and finish the empty TRIE from the call stacks of SAMPLES.  */
void unwind_samples (struct context_trie *trie, struct call_graph *graph,
                     const struct recorded_binary *samples,
                     const struct context_options *options);

/* Print each context of TRIE in which something ran, with its ranges and
   branches or its plain samples, as in a text sample file.  */
void unwinder_output_write (const struct context_trie *trie,
                            struct binary *binary, enum evidence evidence,
                            FILE *stream);

#endif
