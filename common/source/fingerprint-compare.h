/* Tell which statements of a function have changed their meaning.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_SOURCE_FINGERPRINT_COMPARE_H
#define AFDO_SOURCE_FINGERPRINT_COMPARE_H

#include "common/source/fingerprint.h"

/* Set CHANGED for each clause of PRESENT whose branches may go otherwise than
   those that RECORDED had in its place.  New clauses have not changed, and nor
   have those with renamed names.  KEEPS_POSITIONS says that the counts are
   taken from the same lines and columns.  */
void find_changed_clauses (bool *changed, const struct source_index *index,
                           const struct fingerprint *recorded,
                           const struct fingerprint *present,
                           bool keeps_positions);

/* Also set CHANGED for the later clauses that test a variable which the clause
   number CAUSE assigns.  */
void spread_change (bool *changed, const struct fingerprint *present,
                    size_t cause);

#endif
