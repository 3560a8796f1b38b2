/* The instructions that have been decoded.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_AARCH64_CACHE_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_AARCH64_CACHE_H

#include "converter/record/lookahead/engine/aarch64/instruction.h"

/* The result lasts until the next call.  */
const struct cached_instruction *instruction_at (uint64_t address);

#endif
