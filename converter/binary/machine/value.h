/* What the registers of a function hold, as far as addresses go.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_MACHINE_VALUE_H
#define AFDO_BINARY_MACHINE_VALUE_H

#include "converter/binary/machine/listing.h"

/* CONSTANT, plus an entry of a table shifted left by SHIFT if TABLE is
   set.  */
struct value
{
  uint64_t constant;
  uint64_t table;
  uint8_t entry_size, shift;
  bool is_signed;
  uint32_t load; /* The instruction that reads the entry.  */
};

/* Set *VALUE to what instruction number INDEX computes, by following the
   known jumps backwards.  Return false if it has no such form.  */
bool value_computed_by (const struct code_listing *listing, uint32_t index,
                        struct value *value);

/* Return, as an stb array, the instructions whose write to WHERE can reach
   instruction number INDEX, nearest first.  */
uint32_t *definitions_reaching (const struct code_listing *listing,
                                uint32_t index, place where);

/* The most entries that are read from one table.  */
#define MAX_TABLE_LENGTH 65536

struct table_limit
{
  uint64_t length;
  bool is_exact; /* It comes from the range check of a switch.  */
};

/* Return how many entries instruction number LOAD can read.  */
struct table_limit table_limit_at (const struct code_listing *listing,
                                   uint32_t load);

#endif
