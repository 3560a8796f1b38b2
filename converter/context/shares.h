/* Dividing the counts of a function among its calling contexts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONTEXT_SHARES_H
#define AFDO_CONTEXT_SHARES_H

#include "converter/context/trie.h"

/* The counts of a function in one of its contexts.  */
struct context_share
{
  const struct calling_context *context;
  /* It borrows its code from the context's function.  */
  struct executed_function counted;
};

/* Fill in the N SHARES, which have one function, so that they add up to its
   counts.  The first is its base profile.  SAMPLES gave those counts, the
   plain ones by MODEL.  */
void context_shares_count (struct context_share *const *shares, size_t n,
                           const struct recorded_binary *samples,
                           const struct timer_model *model);

void context_share_deinit (struct context_share *share);

#endif
