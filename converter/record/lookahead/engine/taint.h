/* Which steps of a path depend on the time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_TAINT_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_TAINT_H

/* Servers read the clock so often that paths cannot end there.  But the thread
   will read another time than we do, so all that is computed from ours is
   tainted.  A branch on such a value opens a gap in the record, which lasts
   until its function returns; unless it always goes the same way.  */

#include "converter/record/lookahead/engine/cpu.h"

/* Start on a path of a process whose vDSO, with its data, is at SPAN.  */
void taint_start (struct span span);

/* Return the flow for the step at ADDRESS, or null if none is needed yet.  */
struct data_flow *taint_prepare (uint64_t address);

/* Take in STEP.  Return whether it is tainted, or lies in a gap.  */
bool taint_observe (const struct cpu_step *step);

/* Whether the last step lay in a gap, or ended one.  */
bool taint_was_in_gap (void);

#endif
