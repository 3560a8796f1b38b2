/* Printing what the unwinder found in each calling context.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONTEXT_UNWINDER_OUTPUT_H
#define AFDO_CONTEXT_UNWINDER_OUTPUT_H

#include "converter/context/trie.h"

/* Print each context of TRIE that has sightings, with its ranges and branches
   or its plain samples, as in a text sample file.  */
void unwinder_output_write (const struct context_trie *trie,
                            struct binary *binary, enum evidence evidence,
                            FILE *stream);

#endif
