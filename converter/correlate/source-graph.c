/* The blocks of a machine function, with the statements that they hold.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/correlate/source-graph.h"

#include "common/util/base.h"

int
compare_statements (const void *left, const void *right)
{
  const struct statement *a = left, *b = right;
  if (a->scope != b->scope)
    return COMPARE (a->scope, b->scope);
  return a->line != b->line ? COMPARE (a->line, b->line)
                            : COMPARE (a->column, b->column);
}

static bool
begins_statement (const struct marker *marker)
{
  return !marker->is_entry && !marker->checksum;
}

static void
list_statements (struct source_graph *graph)
{
  AUTO_ARRAY struct statement *all = NULL;
  ARRAY_FOR_EACH (marker, graph->markers)
    if (begins_statement (marker))
      arrput (all, ((struct statement){ marker->scope, marker->row->line,
                                        marker->row->column }));
  ARRAY_SORT (all, compare_statements);
  ARRAY_FOR_EACH (statement, all)
    if (statement == all || compare_statements (statement - 1, statement) != 0)
      arrput (graph->statements, *statement);
}

void
source_graph_init (struct source_graph *graph,
                   const struct machine_function *code,
                   const struct source_map *map, struct marker *markers)
{
  *graph
      = (struct source_graph){ .code = code, .map = map, .markers = markers };
  machine_dominance_init (&graph->dominance, code);
  list_statements (graph);
}

void
source_graph_deinit (struct source_graph *graph)
{
  dominance_deinit (&graph->dominance);
  arrfree (graph->statements);
}

struct marker_span
markers_of_block (const struct source_graph *graph, uint32_t block)
{
  struct marker *markers = graph->markers;
  size_t n = arrlenu (markers);
  if (!markers)
    return (struct marker_span){ 0 };
  return (struct marker_span){
    markers + PARTITION_POINT (i, n, markers[i].block < block),
    markers + PARTITION_POINT (i, n, markers[i].block <= block)
  };
}

const struct statement *
statement_at (const struct source_graph *graph, uint32_t scope,
              const struct source_row *row)
{
  const struct statement *all = graph->statements;
  struct statement place = { scope, row->line, row->column };
  size_t end = PARTITION_POINT (i, arrlenu (all),
                                compare_statements (&all[i], &place) <= 0);
  return end > 0 && all[end - 1].scope == scope ? &all[end - 1] : NULL;
}

const struct statement *
statement_of_marker (const struct source_graph *graph,
                     const struct marker *marker)
{
  return begins_statement (marker)
             ? statement_at (graph, marker->scope, marker->row)
             : NULL;
}

const struct statement *
statement_of_instruction (const struct source_graph *graph,
                          const struct instruction *instruction)
{
  uint64_t address = instruction->address;
  const struct source_row *row = source_map_row_at (graph->map, address);
  return row ? statement_at (graph, source_map_scope_at (graph->map, address),
                             row)
             : NULL;
}
