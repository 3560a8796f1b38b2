/* The blocks of a machine function, with the statements that they hold.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CORRELATE_SOURCE_GRAPH_H
#define AFDO_CORRELATE_SOURCE_GRAPH_H

#include "common/flow/dominance.h"
#include "converter/correlate/source-markers.h"

/* Where the markers of one statement say that it begins.  */
struct statement
{
  uint32_t scope, line, column;
};

int compare_statements (const void *left, const void *right);

struct source_graph
{
  const struct machine_function *code;
  const struct source_map *map;
  struct dominance dominance;
  struct marker *markers; /* An stb array, which the graph does not own.  */
  /* An stb array, by scope and then in the order of the source.  Entries and
     probes are left out.  */
  struct statement *statements;
};

void source_graph_init (struct source_graph *graph,
                        const struct machine_function *code,
                        const struct source_map *map, struct marker *markers);
void source_graph_deinit (struct source_graph *graph);

struct marker_span
{
  struct marker *begin, *end;
};

struct marker_span markers_of_block (const struct source_graph *graph,
                                     uint32_t block);

/* Return the last statement of SCOPE that begins by ROW, or null.  */
const struct statement *statement_at (const struct source_graph *graph,
                                      uint32_t scope,
                                      const struct source_row *row);

/* Return the statement that MARKER begins; null for an entry or a probe.  */
const struct statement *statement_of_marker (const struct source_graph *graph,
                                             const struct marker *marker);

/* Return the statement that INSTRUCTION belongs to, or null.  */
const struct statement *
statement_of_instruction (const struct source_graph *graph,
                          const struct instruction *instruction);

/* merged-tails.c */

/* Of the counts that the markers of GRAPH have in FUNCTION, move to FOREIGN
   those that came by a way that the source does not have.  */
void separate_merged_tails (const struct executed_function *function,
                            const struct source_graph *graph);

/* vector-loops.c */

/* Multiply the counts of each marker of GRAPH by the iterations that it stands
   for.  Return that factor for each instruction, in an array that the caller
   frees.  A factor that cannot be known is too low rather than too high.  */
uint32_t *scale_vector_loops (struct binary *binary,
                              const struct source_graph *graph);

#endif
