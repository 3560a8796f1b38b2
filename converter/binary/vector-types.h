/* Whether a function's source has vectors of its own.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_VECTOR_TYPES_H
#define AFDO_BINARY_VECTOR_TYPES_H

#include "converter/binary/binary.h"

/* Whether a unit that the code of SYMBOL came from uses a vector type, as
   intrinsics do.  If none does, its vector instructions are the compiler's
   own.  True if that is unknown.  */
bool source_has_vector_types (struct binary *binary,
                              const struct symbol *symbol);

#endif
