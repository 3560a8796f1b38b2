/* Pair the statements of two versions of a function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_STALE_CHAIN_H
#define AFDO_STALE_CHAIN_H

#include "common/stale/segments.h"

/* A recorded segment and a present one, by their indices.  */
struct link
{
  uint32_t recorded, present;
};

struct chain
{
  struct link *links; /* An stb array.  */
  int64_t score;
};

/* Set *CHAIN to the links between the stb arrays RECORDED and PRESENT that
   have the most similarity, less a cost for each place where lines must have
   been added or removed, and mark their segments.  Only long runs of links are
   out of order.  Time is linear for large functions, at the price of missing
   edits of hundreds of statements.  */
void chain_init (struct chain *chain, struct segment *recorded,
                 struct segment *present);
void chain_deinit (struct chain *chain);

#endif
