/* The dump of where in the source the recorded addresses lie.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/address-map.h"

#include "common/util/base.h"
#include "converter/binary/source-map.h"

static void
add_ranges (const struct binary *binary, const struct tally_entry *entries,
            struct address_range **ranges)
{
  uint64_t first, last;
  ARRAY_FOR_EACH (entry, entries)
    if (binary_address_of_offset (binary, entry->from, &first)
        && binary_address_of_offset (binary, entry->to, &last)
        && first <= last)
      arrput (*ranges, ((struct address_range){ first, last + 1 }));
}

static int
compare_ranges (const void *left, const void *right)
{
  const struct address_range *a = left, *b = right;
  return COMPARE (a->start, b->start);
}

struct map_writer
{
  struct binary *binary;
  FILE *stream;
  const struct symbol *symbol;
  struct source_map map; /* Of SYMBOL; empty without debug information.  */
  const struct source_row *row;
  uint32_t scope;
  char *mapping; /* The text for SYMBOL, ROW and SCOPE.  */
  uint64_t next; /* The address after the last one that had it.  */
};

static void
map_writer_deinit (struct map_writer *writer)
{
  source_map_deinit (&writer->map);
  free (writer->mapping);
}

/* Return the columns after the address.  The caller frees the result.  */
static char *
describe (const struct map_writer *writer)
{
  const struct source_row *row = writer->row;
  AUTO_FREE char *name = printable (writer->symbol->name);
  AUTO_FREE char *file = row ? printable (row->file) : NULL;
  char *text = row ? xasprintf ("%s\t%s:%u:%u", name, file, row->line,
                                row->discriminator)
                   : xasprintf ("%s\t??:?", name);
  for (uint32_t i = writer->scope; i; i = writer->map.scopes[i].parent)
    {
      const struct source_scope *call = &writer->map.scopes[i];
      AUTO_FREE char *line = call->call_discriminator
                                 ? xasprintf ("%u.%u", call->call_line,
                                              call->call_discriminator)
                                 : xasprintf ("%u", call->call_line);
      AUTO_FREE char *callee = printable (call->id.name);
      text = reconcat (text, text, "\t", callee, ":", line, NULL);
    }
  return text;
}

/* Move to ADDRESS in SYMBOL.  Return whether the mapping's text changed.  */
static bool
move_to (struct map_writer *writer, const struct symbol *symbol,
         uint64_t address)
{
  bool same_symbol = symbol == writer->symbol;
  if (!same_symbol)
    {
      source_map_deinit (&writer->map);
      source_map_init (&writer->map, writer->binary, symbol);
    }
  const struct source_row *row = source_map_row_at (&writer->map, address);
  uint32_t scope = source_map_scope_at (&writer->map, address);
  if (same_symbol && row == writer->row && scope == writer->scope)
    return false;

  writer->symbol = symbol;
  writer->row = row;
  writer->scope = scope;
  AUTO_FREE char *previous = writer->mapping;
  writer->mapping = describe (writer);
  return !same_symbol || strcmp (previous, writer->mapping) != 0;
}

static void
write_address (struct map_writer *writer, uint64_t address)
{
  const struct symbol *symbol = binary_symbol_at (writer->binary, address);
  if (!symbol)
    return;
  if (move_to (writer, symbol, address) || address != writer->next)
    fprintf (writer->stream, "0x%" PRIx64 "\t%s\n", address, writer->mapping);
  writer->next = address + 1;
}

void
address_map_write (struct binary *binary,
                   const struct recorded_binary *samples, FILE *stream)
{
  AUTO_ARRAY struct address_range *ranges = NULL;
  add_ranges (binary, samples->addresses, &ranges);
  add_ranges (binary, samples->stack_addresses, &ranges);
  add_ranges (binary, samples->ranges, &ranges);
  ARRAY_SORT (ranges, compare_ranges);

  fputs ("# The first address of each run with one mapping, and then:\n"
         "# function, file:line:discriminator, and for each inlined call,\n"
         "# innermost first, callee:call_line[.discriminator]\n",
         stream);
  SCOPED (map_writer) writer = { .binary = binary, .stream = stream };
  uint64_t address = 0;
  ARRAY_FOR_EACH (range, ranges)
    {
      if (address < range->start)
        address = range->start;
      while (address < range->end)
        write_address (&writer, address++);
    }
}
