/* Tell whether a function has changed since it was recorded, and where its
   code was then.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_STALE_ALIGN_H
#define AFDO_STALE_ALIGN_H

#include "common/stale/outline.h"

enum change
{
  CHANGE_NONE,
  CHANGE_EDITED,
  CHANGE_REWRITTEN /* Too little is left to go by.  */
};

/* A zeroed alignment leaves every position as it is.  */
struct alignment
{
  enum change change;
  double staleness;   /* From 0 for slight edits to 1 if rewritten.  */
  struct move *moves; /* An stb array, if edited.  */
};

void alignment_init (struct alignment *alignment,
                     const struct outline *recorded,
                     const struct outline *present);
void alignment_deinit (struct alignment *alignment);

/* Change the present position *AT to the recorded one.  Return false if it has
   none.  */
bool align_position (const struct alignment *alignment, struct position *at);

/* Return the share, from 0 to 1, that two outlines have in common.  It is 0
   for those too small to tell one function from another, unless the two
   ARE_NAMESAKES.  */
double outline_similarity (const struct outline *recorded,
                           const struct outline *present, bool are_namesakes);

#endif
