/* The machine code of a function, with counts beside it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/machine-code.h"

#include "common/util/base.h"
#include "converter/binary/source-map.h"
#include "converter/report/disassembly.h"

/* So many instructions in a row are listed even if none of them ran.  */
#define MAX_IDLE_INSTRUCTIONS 6

struct code_lister
{
  struct machine_code *listing;
  const struct time_use *time;
  struct binary *binary;
  struct machine_function code;
  struct source_map map;
  struct block_count *counts;
  const struct source_row *last_row; /* The latest that was named.  */
};

static void
code_lister_deinit (struct code_lister *lister)
{
  machine_function_deinit (&lister->code);
  source_map_deinit (&lister->map);
  free (lister->counts);
}

static void
add_line (struct machine_code *listing, uint64_t executions, char *text)
{
  arrput (listing->lines,
          ((struct code_line){ executions, printable (text) }));
  free (text);
}

static uint64_t
executions_of (const struct code_lister *lister, size_t instruction)
{
  return lister->counts[machine_block_of (&lister->code, instruction)]
      .executions;
}

static double
time_of (const struct code_lister *lister, size_t instruction)
{
  return time_use_at (lister->time, lister->binary,
                      lister->code.instructions[instruction].address);
}

/* Return TEXT, with the source line of ADDRESS if that is a new one.  */
static char *
with_source (struct code_lister *lister, const char *text, uint64_t address)
{
  const struct source_row *row = source_map_row_at (&lister->map, address);
  const struct source_row *last = lister->last_row;
  if (!row || !row->line || !row->file
      || (last && last->file == row->file && last->line == row->line))
    return xstrdup (text);
  lister->last_row = row;
  return xasprintf ("%-40s # %s:%" PRIu32, text, lbasename (row->file),
                    row->line);
}

static void
add_instruction (struct code_lister *lister, size_t index)
{
  static const struct disassembly_options options = { .demangle = true };
  const struct instruction *instruction = &lister->code.instructions[index];
  AUTO_FREE char *bare
      = disassembly_text (lister->binary, instruction, &options);
  AUTO_FREE char *text = with_source (lister, bare, instruction->address);
  double percent = time_use_percentage (lister->time, time_of (lister, index));
  AUTO_FREE char *time
      = percent > 0 ? xasprintf ("%.2f%%", percent) : xstrdup ("");
  uint64_t executions = executions_of (lister, index);
  add_line (lister->listing, executions,
            xasprintf ("%12" PRIu64 " %6s %8" PRIx64 "  %s", executions, time,
                       instruction->address, text));
}

static void
list_code (struct machine_code *listing, const struct known_code *known,
           const struct time_use *time)
{
  SCOPED (code_lister) lister = { listing, time, .binary = known->binary };
  AUTO_ARRAY uint64_t *starts
      = block_counts_starts (known->counts, known->symbol);
  machine_function_init (&lister.code, known->binary, known->symbol, starts);
  source_map_init (&lister.map, known->binary, known->symbol);
  lister.counts = block_counts_of (known->counts, &lister.code);
  add_line (listing, 0, xasprintf ("<%s>:", known->symbol->name));
  for (size_t next = 0, n = arrlenu (lister.code.instructions); next < n;)
    {
      size_t end = next;
      while (end < n && !executions_of (&lister, end)
             && time_of (&lister, end) == 0)
        end++;
      if (end - next > MAX_IDLE_INSTRUCTIONS)
        {
          add_line (listing, 0,
                    xasprintf ("%12d %15s  ... %zu instructions", 0, "",
                               end - next));
          next = end;
        }
      for (; next <= end && next < n; next++)
        add_instruction (&lister, next);
    }
}

void
machine_code_init (struct machine_code *listing,
                   const struct known_function *function,
                   const struct time_use *time)
{
  *listing = (struct machine_code){ 0 };
  ARRAY_FOR_EACH (code, function->code)
    list_code (listing, code, time);
}

void
machine_code_deinit (struct machine_code *listing)
{
  ARRAY_FOR_EACH (line, listing->lines)
    free (line->text);
  arrfree (listing->lines);
}
