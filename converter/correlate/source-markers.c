/* Give statement markers their scopes and counts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/correlate/source-markers.h"

#include "common/profile/probe.h"
#include "common/util/base.h"

/* The line table does not say which inlined call a row belongs to, and a
   marker takes no room, so it may lie at either end of a scope's range.  */
struct scope_candidate
{
  uint32_t scope;
  enum
  {
    AT_END,
    WITHIN,
    AT_ENTRY
  } relation;
};

/* Return the index of the first row of MAP at or after ADDRESS.  */
static size_t
first_row_from (const struct source_map *map, uint64_t address)
{
  return PARTITION_POINT (i, arrlenu (map->rows),
                          map->rows[i].address < address);
}

/* Add CANDIDATE to the *CANDIDATES for ROW, keeping only the scopes whose
   definition most closely precedes ROW.  */
static void
offer_scope (struct scope_candidate **candidates, const struct source_map *map,
             const struct source_row *row, struct scope_candidate candidate)
{
  const struct identity *id = &map->scopes[candidate.scope].id;
  struct probed_function probed;
  if (id->source == row->file
          ? id->line > row->line
          : !probe_parse_file (row->file, &probed) || probed.line != id->line)
    return;
  if (arrlen (*candidates) > 0)
    {
      uint32_t closest = map->scopes[(*candidates)[0].scope].id.line;
      if (id->line < closest)
        return;
      if (id->line > closest)
        arrdeln (*candidates, 0, arrlen (*candidates));
    }
  arrput (*candidates, candidate);
}

/* Fill CANDIDATES, which has an stb array for each row of MAP.  */
static void
gather_candidates (const struct source_map *map,
                   struct scope_candidate **candidates)
{
  for (uint32_t index = 0; index < arrlenu (map->scopes); index++)
    {
      const struct source_scope *scope = &map->scopes[index];
      ARRAY_FOR_EACH (range, scope->ranges)
        for (size_t i = first_row_from (map, range->start);
             i < arrlenu (map->rows) && map->rows[i].address <= range->end;
             i++)
          {
            const struct source_row *row = &map->rows[i];
            struct scope_candidate candidate = { index, WITHIN };
            if (row->address == scope->entry_address)
              candidate.relation = AT_ENTRY;
            else if (row->address == range->end && range->start < range->end)
              candidate.relation = AT_END;
            if (row->is_statement)
              offer_scope (&candidates[i], map, row, candidate);
          }
    }
}

/* Whether MARKERS ends with a duplicate of ROW in SCOPE.  */
static bool
has_duplicate (const struct marker *markers, const struct source_row *row,
               uint32_t scope)
{
  for (ptrdiff_t i = arrlen (markers) - 1;
       i >= 0 && markers[i].row->address == row->address; i--)
    if (markers[i].scope == scope && markers[i].row->file == row->file
        && markers[i].row->line == row->line
        && markers[i].row->column == row->column)
      return true;
  return false;
}

/* Choose among the CANDIDATES for ROW.  Where several inlined calls of one
   function meet, each gets one copy of a marker before any gets two.  */
static uint32_t
choose_scope (const struct scope_candidate *candidates,
              const struct marker *earlier, const struct source_row *row)
{
  uint32_t best = 0;
  int best_rank = -1;
  ARRAY_FOR_EACH (candidate, candidates)
    {
      int rank = (int)candidate->relation;
      if (!has_duplicate (earlier, row, candidate->scope))
        rank += AT_ENTRY + 1;
      if (rank > best_rank)
        {
          best = candidate->scope;
          best_rank = rank;
        }
    }
  return best;
}

static bool
is_at_definition (const struct source_row *row,
                  const struct source_scope *scope)
{
  return row->file == scope->id.source && row->line == scope->id.line
         && row->column == scope->column;
}

/* Return, for each scope of MAP, whether it is of a function that one macro
   defines.  All its MARKERS have the position of its name, and that of its
   first statement follows that of its entry.  A C++ function with a single
   statement has only the latter.  */
static bool *
find_macro_functions (const struct marker *markers,
                      const struct source_map *map)
{
  bool *is_macro = XCNEWVEC (bool, arrlenu (map->scopes));
  const struct marker *previous = NULL;
  ARRAY_FOR_EACH (marker, markers)
    if (!marker->checksum)
      {
        if (previous && previous->scope == marker->scope
            && previous->block == marker->block)
          is_macro[marker->scope] = true;
        previous = marker;
      }
  ARRAY_FOR_EACH (marker, markers)
    if (!marker->checksum
        && !is_at_definition (marker->row, &map->scopes[marker->scope]))
      is_macro[marker->scope] = false;
  return is_macro;
}

/* An entry marker has the position of the function's name.  In a function that
   one macro defines, only the address tells it from the others.  */
static void
find_entries (struct marker *markers, const struct source_map *map)
{
  AUTO_FREE bool *is_macro = find_macro_functions (markers, map);
  AUTO_FREE bool *was_entered = XCNEWVEC (bool, arrlenu (map->scopes));
  ARRAY_FOR_EACH (marker, markers)
    {
      const struct source_scope *scope = &map->scopes[marker->scope];
      if (marker->scope == 0 || !is_at_definition (marker->row, scope))
        continue;
      marker->is_entry = !is_macro[marker->scope]
                         || (marker->row->address == scope->entry_address
                             && !was_entered[marker->scope]);
      was_entered[marker->scope] |= marker->is_entry;
    }
}

/* Whether an instruction of BLOCK comes from the line of ROW.  */
static bool
block_has_line (const struct machine_function *code, uint32_t block,
                const struct source_map *map, const struct source_row *row)
{
  const struct machine_block *extent = &code->blocks[block];
  for (uint32_t i = 0; i < extent->n_instructions; i++)
    {
      const struct source_row *other = source_map_row_at (
          map, code->instructions[extent->first + i].address);
      if (other && other->line == row->line && other->file == row->file)
        return true;
    }
  return false;
}

/* The markers at a label may stand before it, where only the code that falls
   through passes them.  Give that edge's counts to those of the N MARKERS at
   the start of BLOCK that seem to.  */
static void
share_label (struct marker *markers, size_t n, uint32_t block,
             const struct counts *fall_through,
             const struct machine_function *code, const struct source_map *map)
{
  size_t n_before = 0;
  for (size_t i = 0;
       i < n && !block_has_line (code, block, map, markers[i].row); i++)
    if (block_has_line (code, block - 1, map, markers[i].row))
      n_before = i + 1;
  for (size_t i = 0; i < n_before; i++)
    {
      markers[i].counts = *fall_through;
      markers[i].is_before_label = true;
    }
}

void
count_markers (struct marker *markers,
               const struct executed_function *function,
               const struct source_map *map)
{
  const struct machine_function *code = &function->code;
  AUTO_FREE const struct counts **fall_through
      = XCNEWVEC (const struct counts *, arrlenu (code->blocks));
  ARRAY_FOR_EACH (edge, code->edges)
    if (!edge->taken && edge->dest == edge->src + 1)
      fall_through[edge->dest] = &function->edges[edge - code->edges];

  for (size_t first = 0, end = 0; first < arrlenu (markers); first = end)
    {
      uint64_t address = markers[first].row->address;
      uint32_t instruction = machine_instruction_at (code, address);
      uint32_t block = markers[first].block;
      for (; end < arrlenu (markers) && markers[end].row->address == address;
           end++)
        markers[end].counts = function->blocks[block];
      if (code->blocks[block].first == instruction && fall_through[block])
        share_label (&markers[first], end - first, block, fall_through[block],
                     code, map);
    }
}

struct marker *
find_markers (const struct machine_function *code,
              const struct source_map *map)
{
  struct marker *markers = NULL;
  if (!map->has_markers)
    return markers;

  AUTO_FREE struct scope_candidate **candidates
      = XCNEWVEC (struct scope_candidate *, arrlenu (map->rows));
  gather_candidates (map, candidates);
  for (size_t i = 0; i < arrlenu (map->rows); i++)
    {
      const struct source_row *row = &map->rows[i];
      AUTO_ARRAY struct scope_candidate *choices = candidates[i];
      /* A function's first row is for its prologue.  */
      ptrdiff_t instruction = machine_instruction_at (code, row->address);
      if (!row->is_statement || instruction < 0
          || (row->address == code->symbol->address
              && (i == 0 || row[-1].address != row->address)))
        continue;
      struct probed_function probed;
      bool is_probe = probe_parse_file (row->file, &probed);
      if (is_probe && !choices)
        continue;
      /* A row of no candidate's file comes from an #include.  */
      struct marker marker
          = { .row = row,
              .block = machine_block_of (code, instruction),
              .checksum = is_probe ? probed.checksum : 0,
              .scope = choices ? choose_scope (choices, markers, row)
                               : source_map_scope_at (map, row->address) };
      arrput (markers, marker);
    }
  find_entries (markers, map);
  return markers;
}

/* Whether ROW is that of the function's prologue, whose instructions may be
   scheduled into the ranges of an inlined call.  */
static bool
is_prologue_row (const struct source_map *map, const struct source_row *row)
{
  return row->file == map->rows->file && row->line == map->rows->line
         && row->column == map->rows->column;
}

/* Return the earliest row, by line, of the instructions of scope INDEX.  */
static const struct source_row *
top_row_of_code (const struct machine_function *code,
                 const struct source_map *map, uint32_t index)
{
  const struct source_row *top = NULL;
  ARRAY_FOR_EACH (range, map->scopes[index].ranges)
    for (ptrdiff_t i = machine_instruction_at (code, range->start);
         i >= 0 && i < arrlen (code->instructions)
         && code->instructions[i].address < range->end;
         i++)
      {
        uint64_t address = code->instructions[i].address;
        const struct source_row *row = source_map_row_at (map, address);
        if (row && (!top || row->line < top->line)
            && source_map_scope_at (map, address) == index
            && (index == 0 || !is_prologue_row (map, row)))
          top = row;
      }
  return top;
}

/* Return a row in the file of scope INDEX, near the top of its body.  */
static struct source_row
top_of_body (const struct machine_function *code, const struct source_map *map,
             uint32_t index)
{
  const struct source_row *row = top_row_of_code (code, map, index);
  struct source_row top = row ? *row : (struct source_row){ 0 };
  /* The scopes within it come right after it.  */
  for (const struct source_scope *scope = &map->scopes[index + 1];
       scope != map->scopes + arrlen (map->scopes) && scope->parent >= index;
       scope++)
    if (scope->parent == index && (!top.file || scope->call_line < top.line))
      top = (struct source_row){ .file = scope->call_file,
                                 .line = scope->call_line };
  return top;
}

/* Return the marker of the entry to SCOPE, whose body has the row TOP, or
   else TOP.  The statement that holds the call has a marker there too.  */
static const struct source_row *
entry_row (const struct source_map *map, const struct source_scope *scope,
           uint64_t address, const struct source_row *top)
{
  const struct source_row *entry = NULL;
  for (size_t i = first_row_from (map, address);
       i < arrlenu (map->rows) && map->rows[i].address == address; i++)
    {
      const struct source_row *row = &map->rows[i];
      if (!row->is_statement || row->file != top->file
          || (scope != map->scopes && is_prologue_row (map, row)))
        continue;
      if (row->file == scope->call_file && row->line == scope->call_line
          && row->column <= scope->call_column)
        entry = NULL;
      else if (!entry && row->line <= top->line)
        entry = row;
    }
  return entry ? entry : top;
}

void
place_artificial_scopes (const struct machine_function *code,
                         struct source_map *map)
{
  for (uint32_t index = 0; index < arrlenu (map->scopes); index++)
    {
      struct source_scope *scope = &map->scopes[index];
      if (scope->id.line != 0)
        continue;
      struct source_row top = top_of_body (code, map, index);
      const struct source_row *entry = entry_row (
          map, scope, index ? scope->entry_address : code->symbol->address,
          &top);
      scope->id.source = entry->file;
      scope->id.line = entry->line;
      scope->column = entry->column;
    }
}
