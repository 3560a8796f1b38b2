/* Statements that share their block with others like them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Of several like tails, such as "release (p); goto out;", the optimiser keeps
   one with its markers, and sends the other paths there.  A marker just before
   a label likewise seems to be on every path to that label.  The statement
   that each edge comes from shows which paths are the marker's own.  */

#include "converter/correlate/source-graph.h"

#include "common/util/base.h"

struct tail_analysis
{
  const struct executed_function *function;
  const struct source_graph *graph;
  /* For each block: the last marker in it or its dominators, or null; and the
     edges to it, as an stb array.  */
  const struct marker **last_markers;
  uint32_t **edges_to;
  struct counts *totals; /* For each statement.  */
};

/* Return the statement of SCOPE that is running at the end of BLOCK, or
   null.  */
static const struct statement *
statement_after (const struct tail_analysis *analysis, uint32_t block,
                 uint32_t scope)
{
  const struct marker *marker = analysis->last_markers[block];
  if (!marker)
    return NULL;
  struct source_row place = *marker->row;
  for (uint32_t inner = marker->scope; inner != scope;)
    {
      const struct source_scope *call = &analysis->graph->map->scopes[inner];
      if (inner == 0)
        return NULL;
      place.line = call->call_line;
      place.column = call->call_column;
      inner = call->parent;
    }
  return statement_at (analysis->graph, scope, &place);
}

/* Return the statement before STATEMENT in the source, if no label lies
   between them; else null.  */
static const struct statement *
only_statement_before (const struct source_graph *graph,
                       const struct statement *statement)
{
  if (statement == graph->statements
      || statement[-1].scope != statement->scope)
    return NULL;
  const uint32_t *labels = graph->map->scopes[statement->scope].label_lines;
  size_t next
      = PARTITION_POINT (i, arrlenu (labels), labels[i] < statement[-1].line);
  return next < arrlenu (labels) && labels[next] <= statement->line
             ? NULL
             : statement - 1;
}

static bool
exceeds (const struct counts *a, const struct counts *b)
{
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    if (a->of[kind] > b->of[kind])
      return true;
  return false;
}

static bool
has_code_in (const struct source_graph *graph, uint32_t block,
             const struct statement *statement)
{
  const struct machine_block *extent = &graph->code->blocks[block];
  const struct instruction *first = &graph->code->instructions[extent->first];
  for (uint32_t i = 0; i < extent->n_instructions; i++)
    if (statement_of_instruction (graph, &first[i]) == statement)
      return true;
  return false;
}

/* Whether STATEMENT, which follows BEFORE, is the start of an arm that seems
   to run more often than its test.  */
static bool
outruns_test (const struct tail_analysis *analysis,
              const struct statement *statement,
              const struct statement *before)
{
  const struct statement *all = analysis->graph->statements;
  return statement->column > before->column
         && exceeds (&analysis->totals[statement - all],
                     &analysis->totals[before - all]);
}

/* Set *OWN to the counts with which the source leads to STATEMENT, the first
   of BLOCK.  Return false unless other edges lead there too.  */
static bool
find_own_counts (const struct tail_analysis *analysis, uint32_t block,
                 const struct statement *statement, struct counts *own)
{
  const struct source_graph *graph = analysis->graph;
  const struct statement *before = only_statement_before (graph, statement);
  if (!before)
    return false;
  /* Within a loop, a threaded jump may lead back to an earlier case.  */
  bool may_go_back = (graph->dominance.is_irreducible
                      || graph->dominance.blocks[block].loop != NO_BLOCK)
                     && has_code_in (graph, block, statement);
  bool is_arm = outruns_test (analysis, statement, before);
  bool has_way_in = false, has_foreign = false;
  ARRAY_FOR_EACH (edge, analysis->edges_to[block])
    {
      const struct statement *from = statement_after (
          analysis, graph->code->edges[*edge].src, statement->scope);
      bool is_later = from && from->line > statement->line;
      if (from && from != statement
          && (is_arm ? from != before : is_later && !may_go_back))
        has_foreign = true;
      else
        {
          has_way_in |= !is_arm || from == before;
          counts_add (own, &analysis->function->edges[*edge]);
        }
    }
  return has_way_in && has_foreign;
}

static void
keep_own_counts (struct marker *marker, const struct counts *own)
{
  marker->is_merged = true;
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    if (marker->counts.of[kind] > own->of[kind])
      {
        marker->foreign.of[kind] = marker->counts.of[kind] - own->of[kind];
        marker->counts.of[kind] = own->of[kind];
      }
}

/* The tail lasts while statements follow each other at its indentation.  */
static void
separate_tail (const struct tail_analysis *analysis, uint32_t block)
{
  const struct source_graph *graph = analysis->graph;
  struct marker_span span = markers_of_block (graph, block);
  const struct statement *first = NULL, *previous = NULL;
  struct counts own = { 0 };
  for (struct marker *marker = span.begin; marker != span.end; marker++)
    {
      const struct statement *statement = statement_of_marker (graph, marker);
      if (!statement || (first && statement->scope != first->scope))
        continue;
      if (!first)
        {
          first = statement;
          if (!find_own_counts (analysis, block, first, &own))
            return;
        }
      else if (statement != previous
               && (only_statement_before (graph, statement) != previous
                   || statement->column < first->column))
        return;
      keep_own_counts (marker, &own);
      previous = statement;
    }
}

static void
analyze_blocks (struct tail_analysis *analysis)
{
  const struct source_graph *graph = analysis->graph;
  ARRAY_FOR_EACH (marker, graph->markers)
    {
      const struct statement *statement = statement_of_marker (graph, marker);
      if (!marker->checksum)
        analysis->last_markers[marker->block] = marker;
      if (statement)
        counts_add (&analysis->totals[statement - graph->statements],
                    &marker->counts);
    }
  ARRAY_FOR_EACH (block, graph->dominance.order)
    {
      uint32_t above = graph->dominance.blocks[*block].dominator;
      if (!analysis->last_markers[*block] && above != NO_BLOCK)
        analysis->last_markers[*block] = analysis->last_markers[above];
    }
  for (uint32_t i = 0; i < arrlenu (graph->code->edges); i++)
    arrput (analysis->edges_to[graph->code->edges[i].dest], i);
}

void
separate_merged_tails (const struct executed_function *function,
                       const struct source_graph *graph)
{
  size_t n_blocks = arrlenu (graph->code->blocks);
  AUTO_FREE const struct marker **last_markers
      = XCNEWVEC (const struct marker *, n_blocks);
  AUTO_FREE uint32_t **edges_to = XCNEWVEC (uint32_t *, n_blocks);
  AUTO_FREE struct counts *totals
      = XCNEWVEC (struct counts, arrlenu (graph->statements));
  struct tail_analysis analysis
      = { function, graph, last_markers, edges_to, totals };
  analyze_blocks (&analysis);
  for (uint32_t block = 0; block < n_blocks; block++)
    {
      if (arrlen (edges_to[block]) > 1
          && graph->dominance.blocks[block].loop != block)
        separate_tail (&analysis, block);
      arrfree (edges_to[block]);
    }
}
