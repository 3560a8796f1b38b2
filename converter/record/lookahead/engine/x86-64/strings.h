/* The string instructions of x86-64.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_X86_64_STRINGS_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_X86_64_STRINGS_H

#include "converter/record/lookahead/engine/x86-64/instruction.h"

/* Execute INSTRUCTION with all its repetitions, and return their cost.  */
uint32_t string_execute (const struct cached_instruction *instruction);

#endif
