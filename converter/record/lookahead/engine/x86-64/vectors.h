/* The copy of a thread's x87, SSE, AVX and AVX-512 registers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_X86_64_VECTORS_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_X86_64_VECTORS_H

#include "converter/record/lookahead/engine/x86-64/instruction.h"

/* They are either in the real registers or in a save area.  */

void vectors_init (void);

/* Start from the XSAVE_SIZE bytes at XSAVE.  */
void vectors_start (const uint8_t *xsave);

/* Move them to the real registers, or out of them, unless they are there.  */
void vectors_load (void);
void vectors_save (void);

/* Whether XSAVE with the mask REQUESTED touches only these registers.  */
bool vectors_cover (uint64_t requested);

void vectors_gather (const struct cached_instruction *instruction);
void vectors_scatter (const struct cached_instruction *instruction);

#endif
