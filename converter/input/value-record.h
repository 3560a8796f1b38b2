/* How a recording holds value profiles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_VALUE_RECORD_H
#define AFDO_INPUT_VALUE_RECORD_H

#include "common/profile/value-class.h"

#include <stdbool.h>

/* They are the raw data of a sample, which other tools skip: these four bytes,
   and then records.  */
#define VALUE_RECORDS_MAGIC 0x31766661 /* "afv1" */

/* The instruction at ADDRESS had a class of value COUNT times.  */
struct __attribute__ ((packed, may_alias)) value_record
{
  uint64_t address;
  uint32_t key, count;
};

/* The keys of records that stand for processor time, in picoseconds for each
   unit of the sample's period.  In user space it was spent at ADDRESS.  */
#define TIME_KEY_USER 0x80
#define TIME_KEY_KERNEL 0x81

/* Return the key for the class of VALUE.  Its bytes, from the lowest, are the
   kind, a number, and how far to shift that left.  */
static inline uint32_t
value_key (enum value_kind kind, uint64_t value)
{
  value = value_class (kind, value);
  int shift = value > MAX_EXACT_VALUE ? __builtin_ctzll (value) : 0;
  return kind | (uint32_t)(value >> shift) << 8 | shift << 16;
}

static inline enum value_kind
value_key_kind (uint32_t key)
{
  return (enum value_kind) (key & UINT8_MAX);
}

static inline uint64_t
value_key_class (uint32_t key)
{
  return (uint64_t)(key >> 8 & UINT8_MAX) << (key >> 16 & 63);
}

/* Whether RECORD counts a class, and holds nothing else.  */
static inline bool
value_record_is_valid (const struct value_record *record)
{
  uint32_t key = record->key;
  return (record->count > 0 && (key & UINT8_MAX) < N_VALUE_KINDS
          && (key & UINT8_MAX) != VALUE_OUTCOME
          && key == value_key (value_key_kind (key), value_key_class (key)));
}

#endif
