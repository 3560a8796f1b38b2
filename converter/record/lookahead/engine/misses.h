/* How long a path waits for memory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_MISSES_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_MISSES_H

#include "converter/record/lookahead/engine/cpu.h"

/* Start on the path of EXCHANGE, at ADDRESS.  The last one cost LAST_COST.  */
void misses_start (const struct exchange *exchange, uint64_t address,
                   uint32_t last_cost);

/* Return when the data of STEP is in the nearest cache, if it is asked for at
   the time START.  */
uint64_t misses_arrival (const struct cpu_step *step, uint64_t start);

/* Note that the path took TIME longer because of STEP, the last one.  */
void misses_note_time (const struct cpu_step *step, uint32_t time);

#endif
