/* Which functions the data of a binary points to.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_POINTERS_H
#define AFDO_POINTERS_H

#include "converter/binary/binary.h"

/* A word of data that holds the address of a function.  */
struct function_pointer
{
  uint64_t address;
  const struct symbol *target;
};

/* Return such words of BINARY as an stb array, by address.  The loader's
   relocations and exported symbols are among the data searched, but addresses
   that only code computes are not found.  */
struct function_pointer *
binary_function_pointers (const struct binary *binary);

#endif
