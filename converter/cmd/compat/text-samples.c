/* Writing google/autofdo's text sample files.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/cmd/compat/text-samples.h"

#include "common/util/base.h"

/* SEPARATOR joins the two ends of an entry, or is null for addresses.  The
   format cannot name a place in another binary.  */
static void
write_list (FILE *stream, const struct tally_entry *entries,
            const char *separator)
{
  size_t length = 0;
  ARRAY_FOR_EACH (entry, entries)
    length += tally_entry_is_inside (entry);
  fprintf (stream, "%zu\n", length);
  ARRAY_FOR_EACH (entry, entries)
    if (tally_entry_is_inside (entry))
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
  AUTO_ARRAY struct tally_entry *addresses
      = recorded_binary_all_addresses (samples);
  write_list (stream, samples->ranges, "-");
  write_list (stream, addresses, NULL);
  write_list (stream, samples->branches, "->");
}
