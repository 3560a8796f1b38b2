/* The instructions that have been decoded.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_X86_64_CACHE_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_X86_64_CACHE_H

#include "converter/record/lookahead/engine/x86-64/instruction.h"

/* Return the instruction that the copy now has at ADDRESS, or end the path.
   The result lasts until the next call.  */
const struct cached_instruction *instruction_at (uint64_t address);

#endif
