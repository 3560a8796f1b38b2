/* Choosing the calling contexts that are worth inlining.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONTEXT_PREINLINE_H
#define AFDO_CONTEXT_PREINLINE_H

#include "converter/context/trie.h"

/* Fill the empty trie CANDIDATES with the innermost few calls of each context
   in SEEN, and mark those that are worth inlining.  The callers of a chosen
   one are chosen too, up to the root that it is to be inlined into.  A context
   with less than HOT_WEIGHT is cold.  */
void preinline (struct context_trie *candidates,
                const struct context_trie *seen, struct binary *binary,
                enum evidence evidence, double hot_weight);

/* Whether a context of FUNCTION would describe all that the compiler will see
   of it.  */
bool can_have_contexts (struct binary *binary,
                        const struct executed_function *function);

#endif
