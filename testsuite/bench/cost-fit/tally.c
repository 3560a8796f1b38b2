/* Tallies: the busiest functions of programs as text, with no need for
   binaries. SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/bench/cost-fit/tally.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/input/text-words.h"

#include <errno.h>

/* What a tally keeps of one program.  */
#define MAX_INSTRUCTIONS 700

static const struct symbol whole_function = { .name = "", .size = UINT64_MAX };

static unsigned
kind_of (const struct instruction *insn)
{
  return insn->operation | insn->loads << 4 | insn->stores << 5
         | insn->fuses << 6 | insn->never_returns << 7 | insn->control << 8;
}

static struct instruction
instruction_of (unsigned kind, uint64_t address)
{
  return (struct instruction){ .address = address,
                               .target = UINT64_MAX,
                               .operation = kind & 15,
                               .loads = kind >> 4 & 1,
                               .stores = kind >> 5 & 1,
                               .fuses = kind >> 6 & 1,
                               .never_returns = kind >> 7 & 1,
                               .control = kind >> 8 & 7 };
}

static void
print_function (const struct executed_function *function)
{
  const struct machine_function *code = &function->code;
  printf ("function %" PRIu32 " %" PRIu64 "\n", code->entry_block,
          function->entry.of[EVIDENCE_BRANCH]);
  for (size_t i = 0, edge = 0; i < arrlenu (code->blocks); i++)
    {
      const struct machine_block *block = &code->blocks[i];
      printf ("block %d %" PRIu64,
              block->may_leave | block->padding << 1 | block->landing_pad << 2,
              function->blocks[i].of[EVIDENCE_BRANCH]);
      for (uint32_t k = block->first; k <= block_last (block); k++)
        printf (" %x:%.0f", kind_of (&code->instructions[k]),
                function->plain_samples[k]);
      putchar ('\n');
      for (; edge < arrlenu (code->edges) && code->edges[edge].src == i;
           edge++)
        printf ("edge %" PRIu32 " %d %" PRIu32 " %" PRIu64 "\n",
                code->edges[edge].dest, code->edges[edge].taken,
                code->edges[edge].trips,
                function->edges[edge].of[EVIDENCE_BRANCH]);
    }
}

static int
compare_samples (const void *left, const void *right)
{
  const struct executed_function *const *a = left, *const *b = right;
  return (*a)->samples != (*b)->samples
             ? COMPARE ((*b)->samples, (*a)->samples)
             : COMPARE ((*a)->code.symbol->address,
                        (*b)->code.symbol->address);
}

void
print_tally (const struct program *program)
{
  AUTO_ARRAY const struct executed_function **functions = NULL;
  ARRAY_FOR_EACH (function, program->table.functions)
    if ((*function)->plain_samples)
      arrput (functions, *function);
  ARRAY_SORT (functions, compare_samples);
  printf ("program %s %d\n", program->name, program->total.precise);
  size_t room = MAX_INSTRUCTIONS;
  ARRAY_FOR_EACH (function, functions)
    if (arrlenu ((*function)->code.instructions) <= room)
      {
        room -= arrlenu ((*function)->code.instructions);
        print_function (*function);
      }
}

/* Take KEYWORD and then N NUMBERS from *LINE.  */
static bool
take_numbers (const char **line, const char *keyword, uint64_t *numbers,
              size_t n)
{
  if (!take_text (line, keyword))
    return false;
  for (size_t i = 0; i < n; i++)
    {
      *line = skip_blanks (*line);
      if (!take_decimal (line, &numbers[i]))
        return false;
    }
  *line = skip_blanks (*line);
  return true;
}

static bool
read_block (struct executed_function *function, const char *line)
{
  struct machine_function *code = &function->code;
  uint64_t fields[2], kind, samples;
  if (!take_numbers (&line, "block", fields, ARRAY_SIZE (fields)))
    return false;
  struct machine_block block = { .first = arrlenu (code->instructions),
                                 .may_leave = fields[0] & 1,
                                 .padding = fields[0] & 2,
                                 .landing_pad = fields[0] & 4 };
  while (*line)
    {
      if (!take_hex (&line, &kind) || !take_numbers (&line, ":", &samples, 1))
        return false;
      uint32_t index = block.first + block.n_instructions++;
      arrput (code->instructions, instruction_of (kind, index));
      function->plain_samples
          = XRESIZEVEC (double, function->plain_samples, index + 1);
      function->plain_samples[index] = (double)samples;
    }
  arrput (code->blocks, block);
  arrput (function->blocks,
          (struct counts){ .of[EVIDENCE_BRANCH] = fields[1] });
  return block.n_instructions > 0;
}

static bool
read_edge (struct executed_function *function, const char *line)
{
  struct machine_function *code = &function->code;
  uint64_t fields[4];
  if (!code->blocks
      || !take_numbers (&line, "edge", fields, ARRAY_SIZE (fields)))
    return false;
  struct machine_edge edge = { .src = arrlenu (code->blocks) - 1,
                               .dest = fields[0],
                               .taken = fields[1],
                               .trips = fields[2] };
  if (edge.taken && edge.dest <= edge.src)
    arrlast (code->instructions).target = code->blocks[edge.dest].first;
  arrput (code->edges, edge);
  arrput (function->edges,
          (struct counts){ .of[EVIDENCE_BRANCH] = fields[3] });
  return true;
}

static bool
read_program (struct program **programs, const char *line)
{
  size_t length = strcspn (line, " ");
  const char *rest = line + length;
  uint64_t precise;
  if (!take_numbers (&rest, " ", &precise, 1))
    return false;
  struct program program
      = { .name = xstrndup (line, length), .total.precise = precise };
  arrput (*programs, program);
  return true;
}

static bool
read_line (struct program **programs, size_t first, const char *line)
{
  if (take_text (&line, "program "))
    return read_program (programs, line);
  if (arrlenu (*programs) == first)
    return false;
  struct function_table *table = &arrlast (*programs).table;
  uint64_t fields[2];
  if (take_numbers (&line, "function", fields, ARRAY_SIZE (fields)))
    {
      struct executed_function *function = XCNEW (struct executed_function);
      function->code.symbol = &whole_function;
      function->code.entry_block = fields[0];
      function->entry.of[EVIDENCE_BRANCH] = fields[1];
      arrput (table->functions, function);
      return true;
    }
  return table->functions
         && (read_edge (arrlast (table->functions), line)
             || read_block (arrlast (table->functions), line));
}

/* Whether CODE has all the blocks and edges that it refers to.  */
static bool
is_whole (const struct machine_function *code)
{
  ARRAY_FOR_EACH (edge, code->edges)
    {
      const struct machine_edge *other = edge->taken ? edge - 1 : edge + 1;
      if (edge->dest >= arrlenu (code->blocks)
          || (edge->trips
              && (other < code->edges || other > &arrlast (code->edges)
                  || other->src != edge->src)))
        return false;
    }
  return code->entry_block < arrlenu (code->blocks);
}

static struct error *
read_lines (FILE *file, const char *path, struct program **programs)
{
  size_t first = arrlenu (*programs), size;
  AUTO_FREE char *line = NULL;
  for (size_t number = 1; getline (&line, &size, file) > 0; number++)
    {
      line[strcspn (line, "#\r\n")] = '\0';
      if (*skip_blanks (line)
          && !read_line (programs, first, skip_blanks (line)))
        return error_new ("%s:%zu: this is no line of a tally; make it again "
                          "with --tally",
                          path, number);
    }
  bool is_complete = arrlenu (*programs) > first;
  for (size_t i = first; i < arrlenu (*programs); i++)
    ARRAY_FOR_EACH (function, (*programs)[i].table.functions)
      is_complete &= is_whole (&(*function)->code);
  return is_complete ? NULL
                     : error_new ("%s: the tally is cut short; make it again "
                                  "with --tally",
                                  path);
}

struct error *
read_tally (const char *path, struct program **programs)
{
  FILE *file = fopen (path, "r");
  if (!file)
    return error_new ("%s: %s; name a tally or a binary", path,
                      strerror (errno));
  struct error *err = read_lines (file, path, programs);
  fclose (file);
  return err;
}
