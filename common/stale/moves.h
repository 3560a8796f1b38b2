/* Pair the locations within the statements that a chain has paired.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_STALE_MOVES_H
#define AFDO_STALE_MOVES_H

#include "common/stale/chain.h"

/* From a present location to a recorded one.  */
struct move
{
  struct location from; /* First, so that location_compare orders moves.  */
  struct location to;
};

/* Return the moves that LINKS imply, as a sorted stb array.  */
struct move *find_moves (const struct versions *versions,
                         const struct link *links);

/* Whether MOVES explain clearly more of the locations than leaving them in
   place.  The optimiser drops markers and merges like statements, which makes
   segments of unchanged source seem to have moved.  */
bool moves_are_needed (const struct move *moves,
                       const struct outline *recorded,
                       const struct outline *present);

#endif
