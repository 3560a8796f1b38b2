/* A rough measure of the time that a path takes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_COST_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_COST_H

/* Paths start at moments of time, so slow code starts more of them.  If all
   paths last equally long, slow code gets shorter ones to match, and every
   execution has the same chance to be recorded.  Costs decide only where a
   path ends, never what is on it.  */

#include "converter/record/lookahead/engine/predictor.h"

/* For the instructions that take much longer than a simple one.  */
#define COST_DIVISION 30
#define COST_ATOMIC 40
#define COST_PAUSE 150
#define COST_STRING_START 40
#define STRING_BYTES_PER_COST 8

/* Multiplications and most operations on floating point, and divisions.  */
#define CYCLES_COMPLEX 3
#define CYCLES_DIVISION 14

/* Start on the path of EXCHANGE, at ADDRESS.  */
void cost_start (const struct exchange *exchange, uint64_t address);

/* Add STEP to the path, and return the cost of all of that.  */
uint32_t cost_after (const struct cpu_step *step, enum prediction prediction);

#endif
