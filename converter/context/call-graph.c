/* The calls of a binary, and the paths by which one can reach a function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/context/call-graph.h"

#include "common/util/base.h"
#include "common/util/params.h"

#define MAX_INSTRUCTION_SIZE 15

void
call_graph_init (struct call_graph *graph, struct binary *binary,
                 const struct execution *execution)
{
  *graph = (struct call_graph){ 0 };
  function_table_init (&graph->functions, binary, NULL);
  ARRAY_FOR_EACH (function, execution->functions)
    function_table_borrow (&graph->functions, function);
}

void
call_graph_deinit (struct call_graph *graph)
{
  function_table_deinit (&graph->functions);
  map_deinit (&graph->paths_by_ends);
  ARRAY_FREE_ALL (graph->paths);
}

struct site
call_graph_site (struct call_graph *graph, uint64_t offset)
{
  struct site site;
  return function_table_find (&graph->functions, offset, &site)
             ? site
             : (struct site){ 0 };
}

bool
site_is_call (struct site site)
{
  return site.function && instruction_is_call (site_instruction (site));
}

struct site
call_graph_return_site (struct call_graph *graph, uint64_t offset)
{
  if (offset == OFFSET_OUTSIDE)
    return (struct site){ 0 };
  for (unsigned size = 1; size <= MAX_INSTRUCTION_SIZE; size++)
    {
      struct site site = call_graph_site (graph, offset - size);
      if (site.function)
        return site_is_call (site) && site_instruction (site)->size == size
                   ? site
                   : (struct site){ 0 };
    }
  return (struct site){ 0 };
}

/* The paths of one sort that a search has found.  */
struct found_paths
{
  unsigned n;
  struct call_path last;
};

struct path_search
{
  struct call_graph *graph;
  struct site start;
  const struct symbol *goal;
  int steps;
  struct call_path path;
  /* The likeliest sort comes first.  A counted path has only tail calls that
     were seen to run, and the last sort ends in an ordinary call.  */
  struct found_paths direct, counted, by_tail_calls, by_lost_frame;
};

static void
note_path (struct found_paths *found, const struct call_path *path)
{
  found->n++;
  found->last = *path;
}

static void
note_arrival (struct path_search *search, bool by_call, bool is_counted)
{
  if (search->path.length == 1)
    note_path (&search->direct, &search->path);
  else if (by_call)
    note_path (&search->by_lost_frame, &search->path);
  else
    {
      note_path (&search->by_tail_calls, &search->path);
      if (is_counted)
        note_path (&search->counted, &search->path);
    }
}

/* Follow the calls of FUNCTION, which the first DEPTH of the path lead
   to.  */
static void
explore (struct path_search *search, struct executed_function *function,
         uint32_t depth, bool is_counted)
{
  const struct executed_call *calls = function->calls;
  uint32_t start = search->start.instruction;
  size_t first = 0, end = arrlenu (calls);
  if (depth == 0)
    {
      first = PARTITION_POINT (i, end, calls[i].instruction < start);
      end = PARTITION_POINT (i, end, calls[i].instruction <= start);
    }
  for (size_t index = first; index < end; index++)
    {
      const struct executed_call *call = &calls[index];
      bool by_call
          = site_is_call ((struct site){ function, call->instruction });
      bool stays_counted
          = is_counted && (depth == 0 || call->counts.of[EVIDENCE_BRANCH]);
      search->path.calls[depth] = index;
      search->path.length = depth + 1;
      if (call->callee == search->goal)
        note_arrival (search, by_call, stays_counted);
      else if ((depth == 0 || !by_call) && depth + 1 < MAX_PATH_LENGTH
               && ++search->steps < params.max_tail_call_steps)
        explore (search,
                 function_table_get (&search->graph->functions, call->callee),
                 depth + 1, stays_counted);
    }
}

static struct call_path
find_path (struct call_graph *graph, struct site site,
           const struct symbol *goal)
{
  struct path_search search = { .graph = graph, .start = site, .goal = goal };
  explore (&search, site.function, 0, true);
  const struct found_paths *best = search.direct.n    ? &search.direct
                                   : search.counted.n ? &search.counted
                                   : search.by_tail_calls.n
                                       ? &search.by_tail_calls
                                       : &search.by_lost_frame;
  bool is_complete
      = search.direct.n || search.steps < params.max_tail_call_steps;
  return best->n == 1 && is_complete ? best->last : (struct call_path){ 0 };
}

const struct call_path *
call_graph_path (struct call_graph *graph, struct site site,
                 const struct executed_function *callee)
{
  const uint64_t ends[]
      = { site_instruction (site)->address, callee->code.symbol->address };
  void **slot = map_slot (&graph->paths_by_ends, ends, sizeof ends);
  if (!*slot)
    {
      struct call_path *path = XNEW (struct call_path);
      *path = find_path (graph, site, callee->code.symbol);
      arrput (graph->paths, path);
      *slot = path;
    }
  return *slot;
}
