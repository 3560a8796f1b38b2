/* Counts for a function in which a test has changed its meaning.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ANNOTATE_REROUTE_H
#define AFDO_ANNOTATE_REROUTE_H

#include "common/annotate/infer.h"

/* So many times the hot count keeps all likely arms of a test hot.  */
#define TEST_HEAT 16

/* Lead the flow in TALLY, which was inferred from MATCH alone, anew through
   the changed tests of MATCH: as in TRUSTED, which holds the counts from other
   releases, or else as the compiler guesses.  Other branches keep their
   probabilities.  Return the share of the flow that no longer holds.  */
double reroute_flow (struct tally *tally, const struct match *match,
                     const struct tally *trusted, double hot_count);

#endif
