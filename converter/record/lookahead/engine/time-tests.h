/* Which branches on the time always go the same way.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_TIME_TESTS_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_TIME_TESTS_H

/* Most test for a timeout that is far away, which a pause does not change.  */

#include "converter/record/lookahead/engine/cpu.h"

/* Prepare for a path.  */
void time_tests_start (void);

/* Learn from STEP, a branch on our own reading of the clock.  Return whether
   it has gone this way on many paths in a row.  */
bool time_tests_judge (const struct cpu_step *step);

/* Learn from STEP, a branch that at most depends on the thread's reading.  */
void time_tests_check (const struct cpu_step *step);

#endif
