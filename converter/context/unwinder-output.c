/* Printing what the unwinder found in each calling context.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/context/unwind.h"

#include "common/format/text.h"
#include "common/profile/name.h"
#include "converter/binary/source-map.h"
#include "converter/util/display.h"

struct context_printer
{
  struct binary *binary;
  struct map labels; /* By the address of a call.  */
  struct map strings;
};

/* Return the frames, such as "main:1 @ foo:3", of LINE of FILE in SCOPE.  */
static char *
describe_scope (const struct source_map *map, const struct source_scope *scope,
                const char *file, uint32_t line)
{
  char *own = xasprintf ("%s:%" PRId32, scope->id.name,
                         position_line (&scope->id, file, line));
  if (scope == map->scopes)
    return own;
  AUTO_FREE char *outer = describe_scope (map, &map->scopes[scope->parent],
                                          scope->call_file, scope->call_line);
  return reconcat (own, outer, FRAME_SEPARATOR, own, NULL);
}

static char *
describe_call (struct binary *binary, const struct symbol *caller,
               uint64_t address)
{
  SCOPED (source_map) map = { 0 };
  const struct source_row *row = source_map_init (&map, binary, caller)
                                     ? source_map_row_at (&map, address)
                                     : NULL;
  if (!row)
    return xasprintf ("%s:%#" PRIx64, caller->name, address);
  return describe_scope (&map,
                         &map.scopes[source_map_scope_at (&map, address)],
                         row->file, row->line);
}

/* Return the frames that lead to CONTEXT, each with its separator.  */
static char *
describe_callers (struct context_printer *printer,
                  const struct calling_context *context)
{
  if (!context->caller)
    return xstrdup ("");
  const struct machine_function *code = &context->caller->function->code;
  uint64_t address
      = code->instructions[context_call (context)->instruction].address;
  const char **label
      = (const char **)map_slot (&printer->labels, &address, sizeof address);
  if (!*label)
    {
      AUTO_FREE char *text
          = describe_call (printer->binary, code->symbol, address);
      *label = map_intern (&printer->strings, text);
    }
  char *outer = describe_callers (printer, context->caller);
  return reconcat (outer, outer, *label, FRAME_SEPARATOR, NULL);
}

/* Print and release ENTRIES.  JOINER goes between their ends, or is null if
   they have only one.  */
static void
print_entries (FILE *stream, struct tally_entry *entries, const char *joiner)
{
  tally_sort (&entries);
  fprintf (stream, "  %zu\n", arrlenu (entries));
  ARRAY_FOR_EACH (entry, entries)
    {
      fprintf (stream, "  %" PRIx64, entry->from);
      if (joiner)
        fprintf (stream, "%s%" PRIx64, joiner, entry->to);
      fprintf (stream, ":%" PRIu64 "\n", entry->count);
    }
  arrfree (entries);
}

static void
print_ranges (FILE *stream, const struct calling_context *context,
              enum evidence evidence)
{
  const struct instruction *code = context->function->code.instructions;
  struct tally_entry *ranges = NULL, *branches = NULL;
  ARRAY_FOR_EACH (range, context->ranges)
    {
      struct tally_entry run
          = { code[range->first].address, code[range->last].address,
              .count = range->count };
      struct tally_entry branch
          = { run.to, range->target, .count = range->count };
      arrput (ranges, run);
      if (range->target)
        arrput (branches, branch);
    }
  print_entries (stream, ranges, evidence == EVIDENCE_BRANCH ? "-" : NULL);
  print_entries (stream, branches, "->");
}

void
unwinder_output_write (const struct context_trie *trie, struct binary *binary,
                       enum evidence evidence, FILE *stream)
{
  struct context_printer printer = { .binary = binary };
  ARRAY_FOR_EACH (item, trie->contexts)
    {
      const struct calling_context *context = *item;
      if (!context->ranges)
        continue;
      AUTO_FREE char *callers = describe_callers (&printer, context);
      AUTO_FREE char *name
          = name_canonical (context->function->code.symbol->name);
      AUTO_FREE char *heading = concat ("[", callers, name, "]", NULL);
      display_text (stream, heading);
      putc ('\n', stream);
      print_ranges (stream, context, evidence);
    }
  map_deinit (&printer.labels);
  map_deinit (&printer.strings);
}
