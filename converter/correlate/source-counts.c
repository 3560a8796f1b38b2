/* How often each source position of one machine function ran.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/correlate/source-counts.h"

#include "common/flow/repeats.h"
#include "common/util/base.h"
#include "converter/correlate/source-graph.h"

#include <sys/param.h>

/* The likeness of the marker of an inlined call's entry.  */
#define ENTRY_LIKENESS 1

/* The instructions and markers that tell how often a position ran.  The stb
   arrays are parallel.  */
struct occurrence_list
{
  struct occurrence *occurrences;
  struct source_count *counts;
  const struct statement **statements; /* Null where there is none.  */
};

struct position
source_position (const struct source_map *map, uint32_t scope,
                 const struct source_row *place)
{
  uint32_t discriminator = place->discriminator;
  /* Before GCC 13 a discriminator belongs to a block, and inlined code shows
     that of its caller.  */
  if (scope != 0 && map->compiler != 0 && map->compiler < 13)
    discriminator = 0;
  /* From GCC 16 on, loop passes number their copies in the higher bits.  */
  if (map->compiler >= 16)
    discriminator &= UINT8_MAX;
  return (struct position){ position_line (&map->scopes[scope].id, place->file,
                                           place->line),
                            place->column, discriminator };
}

bool
locate_instruction (const struct source_map *map,
                    const struct instruction *instruction, uint32_t *scope,
                    struct position *at)
{
  const struct source_row *row = source_map_row_at (map, instruction->address);
  if (!row || row->line == 0 || instruction->operation == OPERATION_NOP)
    return false;
  *scope = source_map_scope_at (map, instruction->address);
  *at = source_position (map, *scope, row);
  return true;
}

static void
add_occurrence (struct occurrence_list *list, uint32_t block,
                const struct statement *statement, struct source_count count)
{
  struct occurrence occurrence
      = { count.kind, block, count.scope, count.at, count.likeness, false };
  arrput (list->occurrences, occurrence);
  arrput (list->counts, count);
  arrput (list->statements, statement);
}

/* Whether instruction number INDEX of CODE decides a branch.  A second jump on
   the flags of one comparison belongs to the same test.  */
static bool
is_test (const struct machine_function *code, uint32_t index)
{
  const struct instruction *insn = &code->instructions[index];
  return insn->control == CONTROL_INDIRECT_JUMP
         || (insn->control == CONTROL_CONDITIONAL
             && (index == 0 || insn[-1].control != CONTROL_CONDITIONAL));
}

/* Add instruction number INDEX, which does the work of FACTOR iterations.  */
static void
add_instruction (struct occurrence_list *list,
                 const struct executed_function *function,
                 const struct source_graph *graph, uint32_t index,
                 uint32_t factor)
{
  const struct instruction *insn = &function->code.instructions[index];
  uint32_t block = machine_block_of (&function->code, index);
  struct source_count count
      = { .kind = POINT_CODE,
          .likeness = insn->control << 16 | insn->operation << 8
                      | insn->loads << 1 | insn->stores,
          .counts = counts_times (function->blocks[block], factor) };
  if (!locate_instruction (graph->map, insn, &count.scope, &count.at))
    return;
  const struct statement *statement = statement_of_instruction (graph, insn);
  add_occurrence (list, block, statement, count);
  count.kind = POINT_TEST;
  count.likeness = 0;
  if (is_test (&function->code, index))
    add_occurrence (list, block, statement, count);
}

static void
add_marker (struct occurrence_list *list, const struct source_graph *graph,
            const struct marker *marker)
{
  const struct source_map *map = graph->map;
  if (!marker->checksum)
    add_occurrence (
        list, marker->block,
        marker->is_before_label ? NULL : statement_of_marker (graph, marker),
        (struct source_count){
            .scope = marker->scope,
            .at = source_position (map, marker->scope, marker->row),
            .kind = POINT_STATEMENT,
            .likeness = marker->is_entry ? ENTRY_LIKENESS : 0,
            .counts = marker->counts });
}

static bool
is_same_place (const struct occurrence *a, const struct occurrence *b)
{
  return a->scope == b->scope && a->at.line == b->at.line
         && a->at.column == b->at.column;
}

/* Without markers, any change of position may begin a statement.  The first
   row is that of the prologue, which may have been moved anywhere.  */
static void
find_repeats_without_markers (struct occurrence *occurrences,
                              const struct source_map *map,
                              const struct dominance *dominance,
                              const uint32_t *parents)
{
  struct occurrence prologue = { .at = source_position (map, 0, map->rows) };
  AUTO_FREE const struct occurrence **lasts
      = XCNEWVEC (const struct occurrence *, arrlenu (dominance->blocks));
  ARRAY_FOR_EACH (item, occurrences)
    lasts[item->block] = item;

  AUTO_ARRAY struct occurrence *marked = NULL;
  const struct occurrence *previous = NULL;
  ARRAY_FOR_EACH (item, occurrences)
    {
      uint32_t above = dominance->blocks[item->block].dominator;
      if (item == occurrences || item[-1].block != item->block)
        previous = above != NO_BLOCK ? lasts[above] : NULL;
      struct occurrence marker = { .kind = POINT_STATEMENT,
                                   .block = item->block,
                                   .likeness = arrlenu (marked) };
      if (!is_same_place (item, &prologue) || item->kind == POINT_TEST)
        {
          if (!previous || !is_same_place (previous, item))
            arrput (marked, marker);
          previous = item;
        }
      arrput (marked, *item);
    }
  find_repeats (marked, dominance, parents);
  ARRAY_FOR_EACH (item, marked)
    if (item->kind != POINT_STATEMENT)
      *occurrences++ = *item;
}

static void
mark_repeats (struct occurrence *occurrences, const struct source_map *map,
              const struct dominance *dominance)
{
  AUTO_ARRAY uint32_t *parents = NULL;
  ARRAY_FOR_EACH (scope, map->scopes)
    arrput (parents, scope->parent);
  if (map->has_markers)
    find_repeats (occurrences, dominance, parents);
  else
    find_repeats_without_markers (occurrences, map, dominance, parents);
}

/* A block of an unrolled loop begins a statement several times.  Its code and
   its test, of which the block counts one copy, stand for all of these.  */
static void
scale_unrolled_code (const struct occurrence_list *list,
                     const struct source_graph *graph)
{
  const struct occurrence *items = list->occurrences;
  const struct statement **statements = list->statements;
  AUTO_FREE uint32_t *n_copies
      = XCNEWVEC (uint32_t, arrlenu (graph->statements));
  for (size_t first = 0, end = 0; first < arrlenu (items); first = end)
    {
      for (; end < arrlenu (items) && items[end].block == items[first].block;
           end++)
        if (statements[end] && items[end].kind == POINT_STATEMENT
            && !items[end].is_repeat)
          n_copies[statements[end] - graph->statements]++;
      for (size_t i = first; i < end; i++)
        if (statements[i] && items[i].kind != POINT_STATEMENT)
          list->counts[i].counts = counts_times (
              list->counts[i].counts,
              MAX (n_copies[statements[i] - graph->statements], 1));
      for (size_t i = first; i < end; i++)
        if (statements[i])
          n_copies[statements[i] - graph->statements] = 0;
    }
}

/* Return the counts that LIST gives to points, as an stb array.  */
static struct source_count *
counts_of_occurrences (const struct occurrence_list *list)
{
  struct source_count *parts = NULL;
  for (size_t i = 0; i < arrlenu (list->counts); i++)
    {
      struct source_count count = list->counts[i];
      bool is_repeat = list->occurrences[i].is_repeat;
      if (count.kind == POINT_CODE ? is_repeat
                                   : count.likeness == ENTRY_LIKENESS)
        continue;
      if (is_repeat)
        count.kind = count.kind == POINT_TEST ? POINT_EXTRA_TEST
                                              : POINT_EXTRA_STATEMENT;
      arrput (parts, count);
    }
  return parts;
}

static int
compare_points (const struct source_count *a, const struct source_count *b)
{
  if (a->scope != b->scope)
    return COMPARE (a->scope, b->scope);
  int order = position_compare (&a->at, &b->at);
  return order ? order : COMPARE (a->kind, b->kind);
}

static int
compare_parts (const void *left, const void *right)
{
  const struct source_count *a = left, *b = right;
  int order = compare_points (a, b);
  return order ? order : COMPARE (a->likeness, b->likeness);
}

/* Return an stb array with one count for each point of the sorted PARTS.  Like
   parts are copies and add up; of unlike ones, the busiest counts.  */
static struct source_count *
add_up_copies (const struct source_count *parts)
{
  struct source_count *points = NULL;
  struct counts sum = { 0 };
  ARRAY_FOR_EACH (part, parts)
    {
      if (!points || compare_points (&arrlast (points), part) != 0)
        arrput (points, *part);
      if (part == parts || compare_parts (part - 1, part) != 0)
        sum = (struct counts){ 0 };
      counts_add (&sum, &part->counts);
      struct counts *most = &arrlast (points).counts;
      for (int kind = 0; kind < N_EVIDENCES; kind++)
        most->of[kind] = MAX (most->of[kind], sum.of[kind]);
      if (most->of[EVIDENCE_TIMER] == sum.of[EVIDENCE_TIMER])
        most->margin = sum.margin;
    }
  return points;
}

struct source_count *
count_positions (struct binary *binary,
                 const struct executed_function *function,
                 const struct source_map *map, struct marker *markers)
{
  const struct machine_function *code = &function->code;
  count_markers (markers, function, map);
  SCOPED (source_graph) graph;
  source_graph_init (&graph, code, map, markers);
  AUTO_FREE uint32_t *factors = scale_vector_loops (binary, &graph);
  separate_merged_tails (function, &graph);

  struct occurrence_list list = { 0 };
  for (uint32_t i = 0, next = 0; i < arrlenu (code->instructions); i++)
    {
      for (; next < arrlenu (markers)
             && markers[next].row->address <= code->instructions[i].address;
           next++)
        add_marker (&list, &graph, &markers[next]);
      add_instruction (&list, function, &graph, i, factors[i]);
    }
  mark_repeats (list.occurrences, map, &graph.dominance);
  scale_unrolled_code (&list, &graph);
  AUTO_ARRAY struct source_count *parts = counts_of_occurrences (&list);
  arrfree (list.occurrences);
  arrfree (list.counts);
  arrfree (list.statements);

  ARRAY_FOR_EACH (marker, markers)
    if (marker->is_merged)
      arrput (parts,
              ((struct source_count){
                  .scope = marker->scope,
                  .at = source_position (map, marker->scope, marker->row),
                  .kind = POINT_EXTRA_STATEMENT,
                  .counts = marker->foreign }));
  ARRAY_SORT (parts, compare_parts);
  return add_up_copies (parts);
}
