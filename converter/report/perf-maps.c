/* The dump of what was recorded in one binary.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/perf-maps.h"

#include "converter/input/tally.h"

static int
compare_counts (const void *left, const void *right)
{
  const struct tally_entry *a = left, *b = right;
  if (a->count != b->count)
    return COMPARE (b->count, a->count);
  return a->from != b->from ? COMPARE (a->from, b->from)
                            : COMPARE (a->to, b->to);
}

/* Return a copy of TALLY, by falling count.  */
static struct tally_entry *
by_count (const struct tally_entry *tally)
{
  struct tally_entry *entries = NULL;
  tally_merge (&entries, tally);
  ARRAY_SORT (entries, compare_counts);
  return entries;
}

void
perf_maps_write (const struct recorded_binary *samples, FILE *stream)
{
  AUTO_ARRAY struct tally_entry *addresses
      = recorded_binary_all_addresses (samples);
  ARRAY_SORT (addresses, compare_counts);
  fputs ("All addresses (file offset, count):\n", stream);
  ARRAY_FOR_EACH (entry, addresses)
    fprintf (stream, "  0x%" PRIx64 " count=%" PRIu64 "\n", entry->from,
             entry->count);

  AUTO_ARRAY struct tally_entry *ranges = by_count (samples->ranges);
  fputs ("\nAll ranges (begin-end, count):\n", stream);
  ARRAY_FOR_EACH (entry, ranges)
    if (entry->from <= entry->to)
      fprintf (stream,
               "  0x%" PRIx64 "-0x%" PRIx64 " (span=%" PRIu64
               ") count=%" PRIu64 "\n",
               entry->from, entry->to, entry->to - entry->from + 1,
               entry->count);

  AUTO_ARRAY struct tally_entry *branches = by_count (samples->branches);
  fputs ("\nAll branches (from->to, count):\n", stream);
  ARRAY_FOR_EACH (entry, branches)
    if (tally_entry_is_inside (entry))
      fprintf (stream, "  0x%" PRIx64 "->0x%" PRIx64 " count=%" PRIu64 "\n",
               entry->from, entry->to, entry->count);
}
