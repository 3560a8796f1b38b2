/* Pointers to functions: where data holds them, and where code calls them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_MACHINE_POINTERS_H
#define AFDO_BINARY_MACHINE_POINTERS_H

#include "converter/binary/machine/machine.h"

/* A slot is an index into a C++ virtual table, or this.  */
#define NOT_VIRTUAL (-1)

/* A word of data that holds the address of a function.  */
struct function_pointer
{
  const struct symbol *target;
  int slot;
};

/* Return such words of BINARY as an stb array, by address.  Addresses that
   only code computes are not found.  */
struct function_pointer *
binary_function_pointers (const struct binary *binary);

/* Return the slot that the indirect call or jump at instruction number INDEX
   of CODE reads, if it has the form of a virtual call.  */
int virtual_call_slot (const struct binary *binary,
                       const struct machine_function *code, uint32_t index);

#endif
