/* Tallies: the busiest functions of programs as text, with no need for
   binaries. SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/bench/cost-fit/tally.h"

#include "common/util/base.h"
#include "common/util/error.h"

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

static bool
read_block (struct executed_function *function, const char *line)
{
  struct machine_function *code = &function->code;
  struct counts counts = { 0 };
  unsigned flags, kind, samples;
  int length;
  if (sscanf (line, " block %u %" SCNu64 "%n", &flags,
              &counts.of[EVIDENCE_BRANCH], &length)
      != 2)
    return false;
  struct machine_block block = { .first = arrlenu (code->instructions),
                                 .may_leave = flags & 1,
                                 .padding = flags & 2,
                                 .landing_pad = flags & 4 };
  for (line += length; sscanf (line, "%x:%u%n", &kind, &samples, &length) == 2;
       line += length)
    {
      uint32_t index = block.first + block.n_instructions++;
      arrput (code->instructions, instruction_of (kind, index));
      function->plain_samples
          = XRESIZEVEC (double, function->plain_samples, index + 1);
      function->plain_samples[index] = samples;
    }
  arrput (code->blocks, block);
  arrput (function->blocks, counts);
  return block.n_instructions > 0 && !line[strspn (line, " \r\n")];
}

static bool
read_edge (struct executed_function *function, const char *line)
{
  struct machine_function *code = &function->code;
  struct machine_edge edge = { .src = arrlenu (code->blocks) - 1 };
  struct counts counts = { 0 };
  unsigned taken;
  if (!code->blocks
      || sscanf (line, " edge %" SCNu32 " %u %" SCNu32 " %" SCNu64, &edge.dest,
                 &taken, &edge.trips, &counts.of[EVIDENCE_BRANCH])
             != 4)
    return false;
  edge.taken = taken;
  if (edge.taken && edge.dest <= edge.src)
    arrlast (code->instructions).target = code->blocks[edge.dest].first;
  arrput (code->edges, edge);
  arrput (function->edges, counts);
  return true;
}

static bool
read_line (struct program **programs, size_t first, const char *line)
{
  struct program program = { 0 };
  struct executed_function function = { .code.symbol = &whole_function };
  unsigned precise;
  if (sscanf (line, " program %ms %u", &program.name, &precise) == 2)
    {
      program.total.precise = precise;
      arrput (*programs, program);
      return true;
    }
  free (program.name);
  if (arrlenu (*programs) == first)
    return false;
  struct function_table *table = &arrlast (*programs).table;
  if (sscanf (line, " function %" SCNu32 " %" SCNu64,
              &function.code.entry_block, &function.entry.of[EVIDENCE_BRANCH])
      == 2)
    {
      arrput (table->functions,
              xmemdup (&function, sizeof function, sizeof function));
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
    if (!strchr ("#", line[strspn (line, " \r\n")])
        && !read_line (programs, first, line))
      return error_new ("%s:%zu: this is no line of a tally; make it again "
                        "with --tally",
                        path, number);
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
