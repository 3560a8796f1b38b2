/* A rough measure of the time that a path takes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_COST_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_COST_H

/* Paths start at moments of time, so slow code starts more of them.  If all
   paths last equally long, slow code gets shorter ones to match, and every
   execution has the same chance to be recorded.  Costs decide only where a
   path ends, never what is on it.  */

#include "converter/record/lookahead/engine/cpu.h"

/* For the instructions that take much longer than a simple one.  */
#define COST_DIVISION 30
#define COST_ATOMIC 40
#define COST_PAUSE 150
#define COST_STRING_START 40
#define STRING_BYTES_PER_COST 8

/* Start a path in the process PID.  */
void cost_start (uint32_t pid);

/* Add STEP to the path, and return the cost of all of that.  */
uint32_t cost_after (const struct cpu_step *step, bool is_mispredicted);

#endif
