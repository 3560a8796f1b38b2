/* Counting vectorised loops by the iterations of their source.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/correlate/source-graph.h"

#include "common/util/base.h"
#include "converter/correlate/vector-factor.h"

#include <sys/param.h>

/* An instruction, with its place in the source.  */
struct source_site
{
  struct statement place; /* First, for compare_statements.  */
  uint32_t instruction;
};

/* The vector loop that a statement has a copy in.  */
struct vector_copy
{
  uint32_t factor, access_size;
};

struct scaler
{
  const struct source_graph *graph;
  struct machine_loop *loops; /* An stb array.  */
  uint32_t *factors;          /* For each instruction.  */
  bool *is_scaled;            /* For each block.  */
  /* For each statement.  The second is 0 but while a block is scaled.  */
  struct vector_copy *copies;
  uint32_t *statement_factors;
  /* The last marker with vector code outside a vector loop; its factor.  */
  const struct marker *open_body;
  uint32_t open_factor;
};

static bool
has_vector_code (const struct source_graph *graph)
{
  ARRAY_FOR_EACH (insn, graph->code->instructions)
    if (insn->vector_size || stated_factor (graph->map, insn) > 1)
      return true;
  return false;
}

/* Return the innermost loops of GRAPH, by header, as an stb array.  */
static struct machine_loop *
list_loops (const struct source_graph *graph)
{
  const struct dominance_node *nodes = graph->dominance.blocks;
  AUTO_FREE bool *is_outer = XCNEWVEC (bool, arrlenu (nodes));
  ARRAY_FOR_EACH (node, nodes)
    if (node->outer != NO_BLOCK)
      is_outer[node->outer] = true;
  struct machine_loop *loops = NULL;
  for (uint32_t block = 0; block < arrlenu (nodes); block++)
    if (nodes[block].loop == block && !is_outer[block])
      arrput (loops, (struct machine_loop){ .header = block });
  return loops;
}

/* Return the innermost loop that holds BLOCK, or null.  */
static struct machine_loop *
loop_around (const struct scaler *scaler, uint32_t block)
{
  struct machine_loop *loops = scaler->loops;
  uint32_t header = scaler->graph->dominance.blocks[block].loop;
  size_t index
      = PARTITION_POINT (i, arrlenu (loops), loops[i].header < header);
  return index < arrlenu (loops) && loops[index].header == header
             ? &loops[index]
             : NULL;
}

static void
fill_loops (struct scaler *scaler)
{
  const struct machine_block *blocks = scaler->graph->code->blocks;
  ARRAY_FOR_EACH (block, scaler->graph->dominance.order)
    {
      struct machine_loop *loop = loop_around (scaler, *block);
      if (!loop)
        continue;
      arrput (loop->blocks, *block);
      for (uint32_t i = 0; i < blocks[*block].n_instructions; i++)
        arrput (loop->instructions, blocks[*block].first + i);
    }
}

static struct source_site
site_of (const struct source_graph *graph, uint32_t index)
{
  uint64_t address = graph->code->instructions[index].address;
  const struct source_row *row = source_map_row_at (graph->map, address);
  return (struct source_site){ { source_map_scope_at (graph->map, address),
                                 row ? row->line : 0, row ? row->column : 0 },
                               index };
}

/* Return the instructions that do more than copy a register or a constant, as
   a sorted stb array.  */
static struct source_site *
list_sites (const struct source_graph *graph)
{
  struct source_site *sites = NULL;
  const struct instruction *instructions = graph->code->instructions;
  ARRAY_FOR_EACH (insn, instructions)
    if (insn->operation != OPERATION_NOP && insn->control == CONTROL_NEXT
        && (insn->loads || insn->stores || insn->operation != OPERATION_MOVE))
      arrput (sites, site_of (graph, insn - instructions));
  ARRAY_SORT (sites, compare_statements);
  return sites;
}

/* Whether one of SITES is a narrower copy of PLACE, and is neither in LOOP nor
   on the way to it, where code is hoisted to.  */
static bool
has_narrower_site (const struct source_graph *graph,
                   const struct source_site *sites, struct source_site place,
                   const struct machine_loop *loop)
{
  const struct dominance *dominance = &graph->dominance;
  const struct instruction *code = graph->code->instructions;
  for (size_t next = PARTITION_POINT (
           i, arrlenu (sites), compare_statements (&sites[i], &place) < 0);
       next < arrlenu (sites)
       && compare_statements (&sites[next], &place) == 0;
       next++)
    {
      uint32_t block = machine_block_of (graph->code, sites[next].instruction);
      if (code[sites[next].instruction].vector_size
              < code[place.instruction].vector_size
          && dominance->blocks[block].loop != loop->header
          && !dominates (dominance, block, loop->header))
        return true;
    }
  return false;
}

static void
find_narrower_copies (struct scaler *scaler)
{
  const struct source_graph *graph = scaler->graph;
  AUTO_ARRAY struct source_site *sites = list_sites (graph);
  ARRAY_FOR_EACH (loop, scaler->loops)
    ARRAY_FOR_EACH (index, loop->instructions)
      if (graph->code->instructions[*index].vector_size
          && !loop->has_narrower_copy)
        loop->has_narrower_copy
            = has_narrower_site (graph, sites, site_of (graph, *index), loop);
}

/* Return the most bytes that INSN moves between memory and one vector.  */
static uint32_t
access_size (const struct instruction *insn)
{
  return insn->loads || insn->stores ? insn->vector_size : 0;
}

static void
scale_loop (struct scaler *scaler, const struct machine_loop *loop,
            uint32_t factor)
{
  const struct source_graph *graph = scaler->graph;
  struct vector_copy copy = { .factor = factor };
  ARRAY_FOR_EACH (index, loop->instructions)
    {
      scaler->factors[*index] = factor;
      copy.access_size = MAX (
          copy.access_size, access_size (&graph->code->instructions[*index]));
    }
  ARRAY_FOR_EACH (block, loop->blocks)
    {
      struct marker_span span = markers_of_block (graph, *block);
      scaler->is_scaled[*block] = true;
      for (struct marker *marker = span.begin; marker != span.end; marker++)
        {
          if (marker->is_before_label && *block == loop->header)
            continue;
          marker->counts = counts_times (marker->counts, factor);
          const struct statement *statement
              = statement_of_marker (graph, marker);
          if (statement)
            scaler->copies[statement - graph->statements] = copy;
        }
    }
}

/* Return the size of the vectors that the N instructions from FIRST move to or
   from memory.  On AArch64 a scalar can pass for a short vector, so 0 unless
   they are long or worked on.  */
static uint32_t
block_access_size (const struct instruction *first, uint32_t n)
{
  uint32_t size = 0;
  bool has_elements = false;
  for (uint32_t i = 0; i < n; i++)
    {
      size = MAX (size, access_size (&first[i]));
      has_elements |= first[i].element_size != 0;
    }
  return has_elements || size > sizeof (uint64_t) ? size : 0;
}

/* Find the factors of the instructions of BLOCK, which is in no vector loop,
   and note them for their statements.  An epilogue has shorter vectors than
   its loop, and a peeled iteration has the same.  */
static void
scale_instructions (struct scaler *scaler, const struct machine_block *block)
{
  const struct source_graph *graph = scaler->graph;
  const struct instruction *first = &graph->code->instructions[block->first];
  uint32_t size = block_access_size (first, block->n_instructions);
  for (uint32_t i = 0; i < block->n_instructions; i++)
    {
      uint32_t factor = stated_factor (graph->map, &first[i]);
      const struct statement *statement
          = statement_of_instruction (graph, &first[i]);
      if (statement)
        {
          size_t index = statement - graph->statements;
          const struct vector_copy *copy = &scaler->copies[index];
          if (graph->map->compiler < 16 && first[i].vector_size
              && copy->access_size && size <= copy->access_size)
            factor = MAX (copy->factor * size / copy->access_size, 1);
          scaler->statement_factors[index]
              = MAX (scaler->statement_factors[index], factor);
        }
      scaler->factors[block->first + i] = factor;
    }
}

/* Scale the markers of SPAN that have vector code, and those of the increment
   and the condition that follow them, perhaps past a label.  Return the factor
   of the last.  */
static uint32_t
scale_markers (struct scaler *scaler, struct marker_span span)
{
  const struct source_graph *graph = scaler->graph;
  const struct statement *body = NULL, *control = NULL;
  uint32_t factor = 1;
  if (scaler->open_body && scaler->open_body + 1 == span.begin
      && span.begin != span.end
      && scaler->open_body->block + 1 == span.begin->block)
    {
      body = statement_of_marker (graph, scaler->open_body);
      factor = scaler->open_factor;
    }
  for (struct marker *marker = span.begin; marker != span.end; marker++)
    {
      const struct statement *statement = statement_of_marker (graph, marker);
      if (!statement)
        continue;
      uint32_t own = scaler->statement_factors[statement - graph->statements];
      if (own > 1)
        {
          factor = scaler->open_factor = own;
          scaler->open_body = marker;
          body = statement;
          control = NULL;
        }
      else if (body && statement->scope == body->scope && statement < body
               && (!control || statement->line == control->line))
        control = statement;
      else
        {
          factor = 1;
          body = NULL;
        }
      marker->counts = counts_times (marker->counts, factor);
    }
  return factor;
}

static void
scale_block (struct scaler *scaler, uint32_t index)
{
  const struct source_graph *graph = scaler->graph;
  const struct machine_block *block = &graph->code->blocks[index];
  scale_instructions (scaler, block);
  struct marker_span span = markers_of_block (graph, index);
  uint32_t factor = scale_markers (scaler, span);

  for (uint32_t i = block->first; i <= block_last (block); i++)
    {
      const struct instruction *insn = &graph->code->instructions[i];
      const struct statement *statement
          = statement_of_instruction (graph, insn);
      if (!statement)
        continue;
      scaler->statement_factors[statement - graph->statements] = 0;
      if (factor > 1 && insn->control == CONTROL_CONDITIONAL
          && statement == statement_of_marker (graph, span.end - 1))
        scaler->factors[i] = factor;
    }
}

uint32_t *
scale_vector_loops (struct binary *binary, const struct source_graph *graph)
{
  size_t n_instructions = arrlenu (graph->code->instructions);
  uint32_t *factors = XNEWVEC (uint32_t, n_instructions);
  for (size_t i = 0; i < n_instructions; i++)
    factors[i] = 1;
  if (!has_vector_code (graph))
    return factors;

  size_t n_blocks = arrlenu (graph->code->blocks);
  size_t n_statements = arrlenu (graph->statements);
  AUTO_ARRAY struct machine_loop *loops = list_loops (graph);
  AUTO_FREE bool *is_scaled = XCNEWVEC (bool, n_blocks);
  AUTO_FREE struct vector_copy *copies
      = XCNEWVEC (struct vector_copy, n_statements);
  AUTO_FREE uint32_t *statement_factors = XCNEWVEC (uint32_t, n_statements);
  struct scaler scaler
      = { graph,     loops,  factors,
          is_scaled, copies, .statement_factors = statement_factors };
  fill_loops (&scaler);
  find_narrower_copies (&scaler);

  struct factor_finder finder = { .binary = binary, .graph = graph };
  ARRAY_FOR_EACH (loop, loops)
    {
      uint32_t factor = find_vector_factor (&finder, loop);
      if (factor > 1)
        scale_loop (&scaler, loop, factor);
      arrfree (loop->blocks);
      arrfree (loop->instructions);
    }
  for (uint32_t block = 0; block < n_blocks; block++)
    if (!is_scaled[block])
      scale_block (&scaler, block);
  return factors;
}
