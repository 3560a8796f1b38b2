/* How many iterations of the source one of a machine loop does.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/correlate/vector-factor.h"

#include "common/util/base.h"
#include "converter/binary/machine/decoder.h"

#include <sys/param.h>

/* Where GCC 16 keeps the multiplicity in a discriminator.  */
#define MULTIPLICITY_SHIFT 8
#define MULTIPLICITY_MASK 0x7f

/* How many blocks after a vector loop may prepare for its epilogue.  */
#define EXIT_BLOCKS 3

/* A guard is the block before a loop, or that before its preheader.  */
#define GUARD_BLOCKS 2

/* What a statement has in a loop.  A macro has a marker for each of its own
   statements, which all but the first repeat.  */
struct statement_tally
{
  const struct statement *statement;
  uint32_t n_markers, n_repeats, n_vector_instructions;
};

uint32_t
stated_factor (const struct source_map *map,
               const struct instruction *instruction)
{
  if (map->compiler < 16)
    return 1;
  const struct source_row *row = source_map_row_at (map, instruction->address);
  uint32_t discriminator = row ? row->discriminator : 0;
  return MAX (discriminator >> MULTIPLICITY_SHIFT & MULTIPLICITY_MASK, 1);
}

/* Return N if INSN rounds down to a multiple of N; else 0.  */
static uint32_t
rounding_of (const struct binary *binary, const struct instruction *insn)
{
  struct effect effect = effect_of (binary, insn);
  uint32_t multiple = -(uint32_t)effect.constant;
  return effect.kind == EFFECT_MASK && multiple > 1 && powerof2 (multiple)
             ? multiple
             : 0;
}

/* The epilogue of a vector loop starts from the number of iterations, rounded
   down to a multiple of the factor.  Return the factor, if the blocks from
   EXIT on show one up to LIMIT before a statement begins; else 0.  */
static uint32_t
factor_at_exit (const struct factor_finder *finder, uint32_t exit,
                uint32_t limit)
{
  const struct source_graph *graph = finder->graph;
  AUTO_ARRAY uint32_t *blocks = NULL;
  arrput (blocks, exit);
  for (size_t next = 0; next < MIN (arrlenu (blocks), EXIT_BLOCKS); next++)
    {
      const struct machine_block *block = &graph->code->blocks[blocks[next]];
      const struct instruction *first
          = &graph->code->instructions[block->first];
      for (uint32_t i = 0; i < block->n_instructions; i++)
        {
          uint32_t factor = rounding_of (finder->binary, &first[i]);
          if (factor && factor <= limit)
            return factor;
        }
      struct marker_span markers = markers_of_block (graph, blocks[next]);
      const uint32_t *successors
          = graph->dominance.blocks[blocks[next]].successors;
      ARRAY_FOR_EACH (successor, successors)
        if (markers.begin == markers.end
            && graph->dominance.blocks[*successor].dominator == blocks[next])
          arrput (blocks, *successor);
    }
  return 0;
}

static uint32_t
factor_of_epilogue (const struct factor_finder *finder,
                    const struct machine_loop *loop, uint32_t limit)
{
  const struct dominance_node *nodes = finder->graph->dominance.blocks;
  ARRAY_FOR_EACH (block, loop->blocks)
    ARRAY_FOR_EACH (exit, nodes[*block].successors)
      if (nodes[*exit].loop != loop->header)
        {
          uint32_t factor = factor_at_exit (finder, *exit, limit);
          if (factor)
            return factor;
        }
  return 0;
}

static int
compare_tallies (const void *left, const void *right)
{
  const struct statement_tally *a = left, *b = right;
  return COMPARE (a->statement, b->statement);
}

static void
list_markers (struct statement_tally **parts, const struct source_graph *graph,
              uint32_t block)
{
  struct marker_span span = markers_of_block (graph, block);
  const struct statement *previous = NULL;
  for (const struct marker *marker = span.begin; marker != span.end; marker++)
    {
      const struct statement *statement = statement_of_marker (graph, marker);
      if (!statement || marker->is_before_label)
        continue;
      struct statement_tally part = { .statement = statement,
                                      .n_markers = statement != previous,
                                      .n_repeats = statement == previous };
      arrput (*parts, part);
      previous = statement;
    }
}

/* Return the statements that begin in LOOP, in order, as an stb array.  */
static struct statement_tally *
list_statements (const struct source_graph *graph,
                 const struct machine_loop *loop)
{
  AUTO_ARRAY struct statement_tally *parts = NULL;
  ARRAY_FOR_EACH (block, loop->blocks)
    list_markers (&parts, graph, *block);
  ARRAY_FOR_EACH (index, loop->instructions)
    {
      const struct instruction *insn = &graph->code->instructions[*index];
      struct statement_tally part = { statement_of_instruction (graph, insn),
                                      .n_vector_instructions = 1 };
      if (insn->vector_size && part.statement)
        arrput (parts, part);
    }
  ARRAY_SORT (parts, compare_tallies);

  struct statement_tally *statements = NULL;
  for (size_t first = 0, end = 0; first < arrlenu (parts); first = end)
    {
      struct statement_tally sum = { .statement = parts[first].statement };
      for (; end < arrlenu (parts) && parts[end].statement == sum.statement;
           end++)
        {
          sum.n_markers += parts[end].n_markers;
          sum.n_repeats += parts[end].n_repeats;
          sum.n_vector_instructions += parts[end].n_vector_instructions;
        }
      if (sum.n_markers)
        arrput (statements, sum);
    }
  return statements;
}

/* Whether some of STATEMENTS have more copies than others, as when an inner
   loop was unrolled in full.  That loop may be the one with the vectors.  */
static bool
holds_unrolled_loop (const struct statement_tally *statements)
{
  ARRAY_FOR_EACH (item, statements)
    if (item > statements
        && item->statement->scope == item[-1].statement->scope
        && item->n_markers != item[-1].n_markers)
      return true;
  return false;
}

/* Return the statement of the jump that ends an iteration of LOOP.  */
static const struct statement *
loop_condition (const struct source_graph *graph,
                const struct machine_loop *loop)
{
  for (size_t i = arrlenu (loop->instructions); i-- > 0;)
    {
      const struct instruction *insn
          = &graph->code->instructions[loop->instructions[i]];
      if (insn->control == CONTROL_CONDITIONAL)
        return statement_of_instruction (graph, insn);
    }
  return NULL;
}

/* Return how many of the smallest elements of LOOP fit a vector, or 1 if it
   does not show them or also works on scalars.  */
static uint32_t
count_lanes (const struct source_graph *graph, const struct machine_loop *loop)
{
  uint32_t in_registers = 0, in_memory = 0, smallest = UINT32_MAX, largest = 0;
  bool resizes = false, loads = false;
  ARRAY_FOR_EACH (index, loop->instructions)
    {
      const struct instruction *insn = &graph->code->instructions[*index];
      if (!insn->vector_size
          && (insn->stores || insn->operation == OPERATION_FLOAT
              || instruction_is_call (insn)))
        return 1;
      uint32_t *size
          = insn->loads || insn->stores ? &in_memory : &in_registers;
      *size = MAX (*size, insn->vector_size);
      loads |= insn->loads;
      resizes |= insn->resizes_elements;
      largest = MAX (largest, insn->element_size);
      if (insn->element_size)
        smallest = MIN (smallest, insn->element_size);
    }
  /* Scalars can be kept in vector registers too.  */
  uint32_t size = in_memory || loads ? in_memory : in_registers;
  /* An operation that the processor lacks is made from smaller ones.  */
  return largest ? MAX (size / (resizes ? smallest : largest), 1) : 1;
}

/* Whether INNER lies below OUTER, and further in.  */
static bool
is_nested (const struct statement *inner, const struct statement *outer)
{
  return inner->scope == outer->scope && inner->line > outer->line
         && inner->column > outer->column;
}

/* Whether ITEM of the stb array STATEMENTS is all of an arm whose test, which
   is not the loop's CONDITION, has vector code.  */
static bool
is_lone_arm (const struct statement_tally *statements,
             const struct statement_tally *item,
             const struct statement *condition)
{
  if (item == statements)
    return false;
  const struct statement *test = item[-1].statement;
  return (item[-1].n_vector_instructions && test->line != condition->line
          && is_nested (item->statement, test)
          && (item == &arrlast (statements)
              || !is_nested (item[1].statement, test)));
}

/* Whether ITEM of the stb array STATEMENTS needs no code of its own: it runs
   the loop with CONDITION, or defines a variable; or it is a test or its arm,
   either of which may get the code of both.  */
static bool
needs_no_code (const struct source_map *map,
               const struct statement_tally *statements,
               const struct statement_tally *item,
               const struct statement *condition)
{
  const struct statement *statement = item->statement;
  if (statement->scope == condition->scope
      && statement->line == condition->line)
    return true;
  const uint32_t *lines = map->scopes[statement->scope].variable_lines;
  size_t next
      = PARTITION_POINT (i, arrlenu (lines), lines[i] < statement->line);
  if (next < arrlenu (lines) && lines[next] == statement->line)
    return true;
  return ((item != &arrlast (statements)
           && is_nested (item[1].statement, statement))
          || is_lone_arm (statements, item, condition));
}

/* Like statements can share the lanes of one instruction, which leaves all but
   one of them without code.  Return the part of LANES that iterations fill. */
static uint32_t
lanes_for_iterations (const struct source_map *map,
                      const struct statement_tally *statements,
                      const struct statement *condition, uint32_t lanes)
{
  uint64_t n_with_code = 0, n_all = 0;
  ARRAY_FOR_EACH (item, statements)
    if (item->n_vector_instructions)
      {
        n_with_code++;
        n_all += 1 + item->n_repeats / item->n_markers;
      }
    else if (!needs_no_code (map, statements, item, condition))
      n_all++;
  uint32_t factor = lanes;
  while (factor > 1 && factor * n_all > lanes * n_with_code)
    factor /= 2;
  return factor;
}

/* Whether a jump just before LOOP tests its CONDITION, as it does unless the
   number of iterations is a constant.  */
static bool
is_guarded (const struct source_graph *graph, const struct machine_loop *loop,
            const struct statement *condition)
{
  const struct dominance_node *nodes = graph->dominance.blocks;
  uint32_t above = nodes[loop->header].dominator;
  for (int i = 0; i < GUARD_BLOCKS && above != NO_BLOCK; i++)
    {
      const struct machine_block *block = &graph->code->blocks[above];
      const struct instruction *last
          = &graph->code
                 ->instructions[block->first + block->n_instructions - 1];
      if (last->control == CONTROL_CONDITIONAL
          && statement_of_instruction (graph, last) == condition)
        return true;
      above = nodes[above].dominator;
    }
  return false;
}

/* A loop whose iterations are known to fill its vectors has no epilogue.  */
static uint32_t
factor_of_lanes (struct factor_finder *finder, const struct machine_loop *loop,
                 const struct statement_tally *statements)
{
  const struct source_graph *graph = finder->graph;
  const struct statement *condition = loop_condition (graph, loop);
  uint32_t lanes = count_lanes (graph, loop);
  if (lanes == 1 || !condition || !statements
      || (!loop->has_narrower_copy && is_guarded (graph, loop, condition)))
    return 1;
  if (!finder->knows_types)
    finder->has_vector_types
        = source_has_vector_types (finder->binary, graph->code->symbol);
  finder->knows_types = true;
  return finder->has_vector_types
             ? 1
             : lanes_for_iterations (graph->map, statements, condition, lanes);
}

uint32_t
find_vector_factor (struct factor_finder *finder,
                    const struct machine_loop *loop)
{
  const struct source_graph *graph = finder->graph;
  uint32_t stated = 1, size = 0;
  ARRAY_FOR_EACH (index, loop->instructions)
    {
      const struct instruction *insn = &graph->code->instructions[*index];
      stated = MAX (stated, stated_factor (graph->map, insn));
      size = MAX (size, insn->vector_size);
    }
  if (!size && stated == 1)
    return 1;

  AUTO_ARRAY struct statement_tally *statements
      = list_statements (graph, loop);
  bool is_simple = !holds_unrolled_loop (statements);
  if (is_simple && graph->map->compiler >= 16)
    return stated;
  uint32_t factor
      = loop->has_narrower_copy ? factor_of_epilogue (finder, loop, size) : 0;
  if (factor)
    return factor;
  return is_simple ? factor_of_lanes (finder, loop, statements) : 1;
}
