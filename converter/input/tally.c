/* Counting addresses, ranges and branches.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/tally.h"

#define FIRST_SIZE 16

static size_t
slot_count (const struct tally *tally)
{
  return tally->slots ? tally->mask + 1 : 0;
}

void
tally_grow (struct tally *tally)
{
  size_t old_size = slot_count (tally);
  size_t size = old_size ? 2 * old_size : FIRST_SIZE;
  struct tally grown = { .slots = XCNEWVEC (struct tally_entry, size),
                         .mask = size - 1,
                         .room = (size - old_size) / 2 };
  for (size_t i = 0; i < old_size; i++)
    {
      const struct tally_entry *entry = &tally->slots[i];
      if (entry->count)
        *tally_slot (&grown, entry->from, entry->to) = *entry;
    }
  free (tally->slots);
  *tally = grown;
}

struct tally_entry *
tally_take (struct tally *tally)
{
  struct tally_entry *entries = NULL;
  for (size_t i = 0; i < slot_count (tally); i++)
    if (tally->slots[i].count)
      arrput (entries, tally->slots[i]);
  tally_deinit (tally);
  tally_sort (&entries);
  return entries;
}

void
tally_deinit (struct tally *tally)
{
  free (tally->slots);
  *tally = (struct tally){ 0 };
}

static int
compare_ends (const void *left, const void *right)
{
  const struct tally_entry *a = left, *b = right;
  return a->from != b->from ? COMPARE (a->from, b->from)
                            : COMPARE (a->to, b->to);
}

void
tally_sort (struct tally_entry **entries)
{
  if (arrlen (*entries) == 0)
    return;
  ARRAY_SORT (*entries, compare_ends);
  struct tally_entry *last = *entries, *end = last + arrlen (*entries);
  for (const struct tally_entry *entry = last + 1; entry < end; entry++)
    if (compare_ends (last, entry) != 0)
      *++last = *entry;
    else
      {
        last->count = saturating_add (last->count, entry->count);
        last->events = saturating_add (last->events, entry->events);
        if (entry->first_sample < last->first_sample)
          last->first_sample = entry->first_sample;
      }
  size_t length = last + 1 - *entries;
  arrsetlen (*entries, length);
}

void
tally_merge (struct tally_entry **to, const struct tally_entry *from)
{
  bool was_empty = arrlen (*to) == 0;
  ARRAY_FOR_EACH (entry, from)
    arrput (*to, *entry);
  if (!was_empty)
    tally_sort (to);
}

uint64_t
tally_total (const struct tally_entry *entries)
{
  uint64_t total = 0;
  ARRAY_FOR_EACH (entry, entries)
    total = saturating_add (total, entry->count);
  return total;
}

void
tally_rescale_by_period (struct tally_entry **entries)
{
  uint64_t total = tally_total (*entries), events = 0;
  ARRAY_FOR_EACH (entry, *entries)
    events = saturating_add (events, entry->events);
  if (events == 0 || events == UINT64_MAX)
    return;

  /* Rounding the running sum, not each count, keeps the total exact.  */
  uint64_t events_so_far = 0, given = 0;
  size_t kept = 0;
  ARRAY_FOR_EACH (entry, *entries)
    {
      events_so_far += entry->events;
      uint64_t due
          = ((unsigned __int128)events_so_far * total + events / 2) / events;
      entry->count = due - given;
      given = due;
      if (entry->count)
        (*entries)[kept++] = *entry;
    }
  arrsetlen (*entries, kept);
}
