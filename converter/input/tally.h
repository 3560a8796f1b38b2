/* Counting addresses, ranges and branches.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_TALLY_H
#define AFDO_INPUT_TALLY_H

#include "common/util/base.h"

/* The end of a branch that lies in another binary, or in none.  */
#define OFFSET_OUTSIDE UINT64_MAX

/* How often one address, range or branch was seen.  */
struct tally_entry
{
  /* File offsets.  A sampled address is in both.  A range runs from its first
     instruction to its last, and a branch from its source to its target.  */
  uint64_t from, to;
  uint64_t count;
  uint64_t first_sample; /* The rank of the earliest sample that held it.  */
  uint64_t events;       /* The sum of those samples' periods.  */
};

/* Whether both ends of ENTRY lie in its binary.  */
static inline bool
tally_entry_is_inside (const struct tally_entry *entry)
{
  return entry->from != OFFSET_OUTSIDE && entry->to != OFFSET_OUTSIDE;
}

/* What one sample adds to each entry that it holds.  COUNT is not 0.  */
struct tally_increment
{
  uint64_t count, events, rank;
};

/* A flat hash table, since every branch record passes through two of them.
   A slot with no count is free.  A zeroed tally is empty.  */
struct tally
{
  struct tally_entry *slots;
  size_t mask; /* One less than the number of slots.  */
  size_t room; /* How many entries fit before it has to grow.  */
};

void tally_grow (struct tally *tally);

/* Return the slot that holds FROM and TO, or the free one that would.  */
static inline struct tally_entry *
tally_slot (const struct tally *tally, uint64_t from, uint64_t to)
{
  const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  uint64_t hash = from * golden_ratio + to;
  for (size_t i = (hash ^ hash >> 32) * golden_ratio >> 32;; i++)
    {
      struct tally_entry *slot = &tally->slots[i & tally->mask];
      if ((slot->from == from && slot->to == to) || !slot->count)
        return slot;
    }
}

static inline void
tally_add (struct tally *tally, uint64_t from, uint64_t to,
           const struct tally_increment *increment)
{
  if (!tally->room)
    tally_grow (tally);
  struct tally_entry *slot = tally_slot (tally, from, to);
  if (!slot->count)
    {
      *slot
          = (struct tally_entry){ from, to, .first_sample = increment->rank };
      tally->room--;
    }
  slot->count = saturating_add (slot->count, increment->count);
  slot->events = saturating_add (slot->events, increment->events);
}

/* Return the entries of TALLY as a sorted stb array, and empty it.  */
struct tally_entry *tally_take (struct tally *tally);
void tally_deinit (struct tally *tally);

/* The rest work on such arrays.  */

/* Sort *ENTRIES, and add up those with equal ends.  */
void tally_sort (struct tally_entry **entries);

/* Add FROM to *TO.  */
void tally_merge (struct tally_entry **to, const struct tally_entry *from);

/* Return the sum of the counts.  */
uint64_t tally_total (const struct tally_entry *entries);

/* Share that sum out again in proportion to the periods, which vary when perf
   samples at a frequency.  Entries left with no count are removed.  */
void tally_rescale_by_period (struct tally_entry **entries);

#endif
