/* Making a profile small enough for version control.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UPDATE_REDUCE_H
#define AFDO_UPDATE_REDUCE_H

#include "converter/update/paths.h"

/* Make the empty COPY a sorted copy of FROM, with the paths that SPELLER has
   chosen, and with only those calling contexts that are worth inlining.  */
void profile_respell (struct profile *copy, const struct profile *from,
                      const struct path_speller *speller);

/* Make the empty SMALL a sorted copy of WHOLE without its coldest functions
   and inlined calls, and with rounded counts of one kind of evidence.  */
void profile_reduce (struct profile *small, const struct profile *whole);

/* Return COUNT to a few digits.  Only zero gives zero.  */
uint64_t round_count (double count);

#endif
