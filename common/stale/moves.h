/* Pair the spots within the statements that a chain has paired.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_STALE_MOVES_H
#define AFDO_STALE_MOVES_H

#include "common/stale/chain.h"

/* From a present spot to a recorded one.  */
struct move
{
  struct spot from; /* First, so that spot_compare orders moves too.  */
  struct spot to;
};

/* Return the moves that LINKS imply, as a sorted stb array.  */
struct move *find_moves (const struct versions *versions,
                         const struct link *links);

/* Whether MOVES explain clearly more of the spots than leaving them in place.
   The optimiser drops markers and merges like statements, which makes passages
   of unchanged source seem to have moved.  */
bool moves_are_needed (const struct move *moves,
                       const struct outline *recorded,
                       const struct outline *present);

#endif
