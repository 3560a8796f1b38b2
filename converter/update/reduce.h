/* Making a profile small enough for version control.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UPDATE_REDUCE_H
#define AFDO_UPDATE_REDUCE_H

#include "converter/update/paths.h"

/* Add FROM to SUM, with the paths that SPELLER chooses for it, and with only
   those calling contexts that were chosen.  */
void add_respelled (struct profile *sum, const struct profile *from,
                    struct path_speller *speller);

/* Make the empty SMALL a sorted copy of WHOLE without its coldest functions
   and inlined calls, and with rounded counts of one kind of evidence.  */
void profile_reduce (struct profile *small, const struct profile *whole);

/* Return COUNT to a few digits.  Only zero gives zero.  */
uint64_t round_count (double count);

#endif
