/* What the names of callees tell of two versions of a function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_STALE_ANCHORS_H
#define AFDO_STALE_ANCHORS_H

#include "common/stale/moves.h"

/* Both outlines must have columns.  */

/* Whether a call has moved or was added, however well the rest still fits.
   What an optimiser does to unchanged code does not count.  */
bool anchors_show_edit (const struct outline *recorded,
                        const struct outline *present);

/* Correct the sorted stb array *MOVES, so that it pairs the two calls of each
   function that both sides call just once.  */
void follow_anchors (struct move **moves, const struct outline *recorded,
                     const struct outline *present);

#endif
