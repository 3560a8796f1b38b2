/* The thread's vector registers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_AARCH64_VECTORS_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_AARCH64_VECTORS_H

#include "converter/record/lookahead/engine/cpu.h"

void vectors_init (void);

/* Return the size of our own vectors of SVE, or 0 if there are none.  */
int vector_size (void);

/* Start from the values in GIVEN.  */
void vectors_start (const struct vector_registers *given);

/* Put them in the real registers, until cpu_before_system_call.  */
void vectors_load (void);

/* Return the bits of the predicate NUMBER, one for each byte of a vector.  */
const uint8_t *vectors_predicate (int number);

#endif
