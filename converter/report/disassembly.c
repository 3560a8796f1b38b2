/* The listing of a binary's code, with its source positions and its counts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/disassembly.h"

#include "common/profile/name.h"
#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/binary/source-map.h"
#include "converter/correlate/source-markers.h"
#include "converter/report/block-counts.h"
#include "converter/util/display.h"

/* How many instructions end a preview.  */
#define PREVIEW_TAIL 3

/* The widths of columns.  Longer contents push the rest to the right.  */
#define BYTES_WIDTH 21
#define TEXT_WIDTH 40

struct code_printer
{
  struct binary *binary;
  const struct disassembly_options *options;
  FILE *stream;
};

struct listed_function
{
  struct machine_function code;
  struct source_map map;      /* Empty unless it is to be shown.  */
  struct block_count *counts; /* For each block; null without a recording.  */
  struct marker *markers;     /* An stb array, if probes are to be shown.  */
};

static void
listed_function_deinit (struct listed_function *listed)
{
  machine_function_deinit (&listed->code);
  source_map_deinit (&listed->map);
  free (listed->counts);
  arrfree (listed->markers);
}

/* Return NAME as the options would have it.  The caller frees the result.  */
static char *
shown_name (const struct code_printer *printer, const char *name)
{
  const struct disassembly_options *options = printer->options;
  AUTO_FREE char *shown
      = options->show_canonical_names ? name_canonical (name) : xstrdup (name);
  AUTO_FREE char *demangled
      = options->demangle ? display_name (shown, true) : NULL;
  return printable (demangled ? demangled : shown);
}

/* Return the text of INSTRUCTION, and where it leads if that has a name.  */
static char *
text_with_target (const struct code_printer *printer,
                  const struct instruction *instruction, const char *text)
{
  const struct symbol *target
      = binary_symbol_at (printer->binary, instruction->target);
  if (!text || !target || !instruction->target)
    return xstrdup (text ? text : "(bad)");
  AUTO_FREE char *name = shown_name (printer, target->name);
  uint64_t offset = instruction->target - target->address;
  return offset ? xasprintf ("%s <%s+%#" PRIx64 ">", text, name, offset)
                : xasprintf ("%s <%s>", text, name);
}

char *
disassembly_text (struct binary *binary, const struct instruction *instruction,
                  const struct disassembly_options *options)
{
  return text_with_target (
      &(struct code_printer){ binary, options, NULL }, instruction,
      instruction_text (binary, instruction, options->syntax).text);
}

/* Print the inline stack of ADDRESS, whose line is in ROW, leaf first.  */
static void
print_location (const struct code_printer *printer,
                const struct source_map *map, const struct source_row *row,
                uint64_t address)
{
  const struct source_scope *scope
      = &map->scopes[source_map_scope_at (map, address)];
  uint32_t line = row->line, discriminator = row->discriminator;
  for (;; scope = &map->scopes[scope->parent])
    {
      AUTO_FREE char *name = shown_name (printer, scope->id.name);
      /* Line 0 marks code that no line accounts for.  */
      if (line)
        fprintf (printer->stream, "%s:%" PRId64, name,
                 (int64_t)line - scope->id.line);
      else
        fprintf (printer->stream, "%s:?", name);
      if (discriminator)
        fprintf (printer->stream, ".%u", discriminator);
      if (scope == map->scopes)
        return;
      fputs (" @ ", printer->stream);
      line = scope->call_line;
      discriminator = scope->call_discriminator;
    }
}

static void
print_instruction (const struct code_printer *printer,
                   const struct listed_function *listed,
                   const struct instruction *instruction)
{
  FILE *stream = printer->stream;
  struct instruction_text shown = instruction_text (
      printer->binary, instruction, printer->options->syntax);
  fprintf (stream, "%*" PRIx64 ":\t", shown.address_width, shown.address);
  for (int i = 0; i < instruction->size; i++)
    fprintf (stream, "%02x ", shown.bytes[i]);
  int room = BYTES_WIDTH - 3 * instruction->size;
  fprintf (stream, "%*s\t", room > 0 ? room : 0, "");

  AUTO_FREE char *text = text_with_target (printer, instruction, shown.text);
  const struct source_row *row
      = source_map_row_at (&listed->map, instruction->address);
  if (row && printer->options->show_source_locations)
    {
      fprintf (stream, "%-*s\t", TEXT_WIDTH, text);
      print_location (printer, &listed->map, row, instruction->address);
    }
  else
    fputs (text, stream);
  putc ('\n', stream);
}

/* Print the probes at ADDRESS.  Start at marker number *NEXT, and move it.  */
static void
print_probes (const struct code_printer *printer,
              const struct listed_function *listed, uint64_t address,
              size_t *next)
{
  for (; *next < arrlenu (listed->markers)
         && listed->markers[*next].row->address <= address;
       ++*next)
    {
      const struct marker *marker = &listed->markers[*next];
      if (!marker->checksum || marker->row->address != address)
        continue;
      AUTO_FREE char *name
          = shown_name (printer, listed->map.scopes[marker->scope].id.name);
      fprintf (printer->stream,
               "  # probe %" PRIu32 " of %s, checksum %" PRIu32 "\n",
               marker->row->line, name, marker->checksum);
    }
}

/* Print the instructions numbered from FIRST up to END.  */
static void
print_instructions (const struct code_printer *printer,
                    const struct listed_function *listed, size_t first,
                    size_t end)
{
  for (size_t i = first, marker = 0; i < end; i++)
    {
      uint32_t number = machine_block_of (&listed->code, i);
      const struct machine_block *block = &listed->code.blocks[number];
      if (listed->counts && block->first == i && !block->padding)
        fprintf (printer->stream,
                 "  # block %u: samples=%" PRIu64 " executions=%" PRIu64 "\n",
                 number, listed->counts[number].samples,
                 listed->counts[number].executions);
      print_probes (printer, listed, listed->code.instructions[i].address,
                    &marker);
      print_instruction (printer, listed, &listed->code.instructions[i]);
    }
}

/* Print PART, which is the function of LISTED or its cold part.  */
static void
print_part (const struct code_printer *printer,
            const struct listed_function *listed, const struct symbol *part)
{
  const struct instruction *instructions = listed->code.instructions;
  size_t first = machine_instruction_at (&listed->code, part->address);
  size_t end = first;
  while (end < arrlenu (instructions)
         && instructions[end].address - part->address < part->size)
    end++;

  AUTO_FREE char *name = shown_name (printer, part->name);
  fprintf (printer->stream, "<%s>:\n", name);
  size_t head = printer->options->preview_length;
  if (printer->options->preview && end - first > PREVIEW_TAIL
      && end - first - PREVIEW_TAIL > head)
    {
      print_instructions (printer, listed, first, first + head);
      size_t hidden = end - first - PREVIEW_TAIL - head;
      fprintf (printer->stream, "  ... (%zu more instructions)\n", hidden);
      first = end - PREVIEW_TAIL;
    }
  print_instructions (printer, listed, first, end);
  putc ('\n', printer->stream);
}

static void
print_symbol (const struct code_printer *printer,
              const struct block_counts *counts, const struct symbol *symbol)
{
  const struct symbol *function = symbol_function (symbol);
  SCOPED (listed_function) listed = { 0 };
  AUTO_ARRAY uint64_t *starts = block_counts_starts (counts, function);
  machine_function_init (&listed.code, printer->binary, function, starts);
  listed.counts = block_counts_of (counts, &listed.code);
  if (printer->options->show_source_locations || printer->options->show_probes)
    source_map_init (&listed.map, printer->binary, function);
  if (printer->options->show_probes)
    listed.markers = find_markers (&listed.code, &listed.map);
  print_part (printer, &listed, symbol);
}

/* Whether a user who says WANTED can mean the symbol NAME.  */
static bool
name_matches (const char *name, const char *wanted)
{
  AUTO_FREE char *canonical = name_canonical (name);
  return strcmp (name, wanted) == 0
         || display_name_matches (canonical, wanted);
}

static bool
symbol_matches (const struct symbol *symbol, const char *wanted)
{
  ARRAY_FOR_EACH (alias, symbol->aliases)
    if (name_matches (*alias, wanted))
      return true;
  return name_matches (symbol->name, wanted);
}

static bool
is_named_among (const struct symbol *symbol, const char **names)
{
  ARRAY_FOR_EACH (name, names)
    if (symbol_matches (symbol, *name))
      return true;
  return false;
}

static struct error *
check_name (const struct listed_binary *binaries, const char *name)
{
  ARRAY_FOR_EACH (listed, binaries)
    ARRAY_FOR_EACH (symbol, binary_symbols (listed->binary))
      if (symbol_matches (symbol, name))
        return NULL;
  return error_new ("%s: no function '%s'; if it was inlined everywhere, name "
                    "a caller and add --show-source-locations",
                    binary_path (binaries->binary), name);
}

static struct error *
check_request (const struct listed_binary *binaries,
               const struct disassembly_options *options)
{
  struct error *err = NULL;
  ARRAY_FOR_EACH (listed, binaries)
    if (!err
        && (options->show_source_locations || options->show_probes
            || !binary_symbols (listed->binary)))
      err = binary_check_debug_info (listed->binary);
  ARRAY_FOR_EACH (name, options->functions)
    if (!err)
      err = check_name (binaries, *name);
  return err;
}

static void
print_binary (const struct listed_binary *listed,
              const struct disassembly_options *options, FILE *stream)
{
  SCOPED (block_counts) counts = { 0 };
  block_counts_init (&counts, listed->binary, listed->parts);
  const struct code_printer printer = { listed->binary, options, stream };
  ARRAY_FOR_EACH (symbol, binary_symbols (listed->binary))
    if (options->functions
            ? is_named_among (symbol, options->functions)
            : !listed->parts || block_counts_sampled (&counts, symbol))
      print_symbol (&printer, &counts, symbol);
}

struct error *
disassembly_print (const struct listed_binary *binaries,
                   const struct disassembly_options *options)
{
  struct error *err = check_request (binaries, options);
  if (err)
    return err;
  ARRAY_FOR_EACH (listed, binaries)
    {
      AUTO_FREE char *path = printable (binary_path (listed->binary));
      if (arrlen (binaries) > 1)
        printf ("# Binary: %s\n\n", path);
      print_binary (listed, options, stdout);
    }
  return NULL;
}
