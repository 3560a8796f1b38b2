/* Writing google/autofdo's text sample files.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/text-samples.h"

#include "converter/input/tally.h"

/* The format cannot name a place in another binary.  */
static bool
is_inside (const struct tally_entry *entry)
{
  return entry->from != OFFSET_OUTSIDE && entry->to != OFFSET_OUTSIDE;
}

/* SEPARATOR joins the two ends of an entry, or is null for addresses.  */
static void
write_list (FILE *stream, const struct tally_entry *entries,
            const char *separator)
{
  size_t length = 0;
  ARRAY_FOR_EACH (entry, entries)
    length += is_inside (entry);
  fprintf (stream, "%zu\n", length);
  ARRAY_FOR_EACH (entry, entries)
    if (is_inside (entry))
      {
        fprintf (stream, "%" PRIx64, entry->from);
        if (separator)
          fprintf (stream, "%s%" PRIx64, separator, entry->to);
        fprintf (stream, ":%" PRIu64 "\n", entry->count);
      }
}

void
text_samples_write (FILE *stream, const struct recorded_binary *samples)
{
  AUTO_ARRAY struct tally_entry *addresses = NULL;
  tally_merge (&addresses, samples->addresses);
  tally_merge (&addresses, samples->stack_addresses);
  write_list (stream, samples->ranges, "-");
  write_list (stream, addresses, NULL);
  write_list (stream, samples->branches, "->");
}
