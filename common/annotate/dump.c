/* Show what was decided for a unit: as text and as graphs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/steps.h"

#include "common/annotate/value-advice.h"
#include "common/util/base.h"
#include "common/util/utf8.h"

#include <math.h>

const char *const function_status_names[] = {
  [FUNCTION_UNKNOWN] = "unknown",     [FUNCTION_UNSAMPLED] = "unsampled",
  [FUNCTION_REWRITTEN] = "rewritten", [FUNCTION_MATCHED] = "matched",
  [FUNCTION_STALE] = "stale",         [FUNCTION_RENAMED] = "renamed",
};

static const char *const match_names[] = {
  [MATCH_EXACT] = "exact",
  [MATCH_SKIPPED] = "leaf skipped",
  [MATCH_BORROWED] = "leaf skipped, callee's own profile",
  [MATCH_NONE] = "unmatched",
};

static const char *const change_notes[] = {
  [CHANGE_NONE] = "",
  [CHANGE_EDITED] = ", edited",
  [CHANGE_REWRITTEN] = ", rewritten",
};

static const struct identity *
identity_of (const struct function_counts *function)
{
  return &function->body->frames[0].function->id;
}

/* Return the line in its file of AT, a position in FRAME.  */
static uint32_t
source_line (const struct body *body, uint32_t frame, struct position at)
{
  return (body->frames[frame].function->id.line + (uint32_t)at.line)
         % POSITION_BAND;
}

static void
print_context (const struct body *body, uint32_t index, FILE *stream)
{
  const struct body_frame *frame = &body->frames[index];
  if (index != 0)
    {
      print_context (body, frame->parent, stream);
      fprintf (stream, ":%" PRId32 " @ ", frame->call.line);
    }
  fputs (frame->function->id.name, stream);
}

static void
print_match (const struct match *match, FILE *stream)
{
  const struct catalog_record *source = match->source;
  fprintf (stream, "  profile of %s", source->instance->id.name);
  if (source->instance != source->function)
    fprintf (stream, " inlined in %s", source->function->id.name);
  fprintf (stream, ", weight %.0f%s\n", source->weight,
           match->is_unverified ? ", source not verified" : "");
  for (uint32_t i = 0; i < match->body->n_frames; i++)
    {
      fputs ("    context ", stream);
      print_context (match->body, i, stream);
      fprintf (stream, ": %s%s%s\n", match_names[match->frames[i].kind],
               change_notes[match->frames[i].alignment.change],
               match->frames[i].has_changed_test ? ", test changed" : "");
    }
}

/* Return for each block of BODY the line of its first statement, or 0.  The
   caller frees the result.  */
static uint32_t *
find_block_lines (const struct body *body)
{
  uint32_t *lines = XCNEWVEC (uint32_t, body->n_blocks);
  for (size_t i = body->n_statements; i-- > 0;)
    {
      const struct body_statement *statement = &body->statements[i];
      if (statement->kind != STATEMENT_EDGE
          && statement->kind != STATEMENT_PROBE)
        lines[statement->place]
            = source_line (body, statement->frame, statement->at);
    }
  return lines;
}

static double
edge_percentage (const struct function_counts *function, size_t edge)
{
  double all = function->flow.blocks[function->body->edges[edge].src];
  return all > 0 ? 100 * function->flow.edges[edge] / all : 0;
}

static void
print_blocks (const struct function_counts *function, FILE *stream)
{
  const struct body *body = function->body;
  AUTO_FREE uint32_t *lines = find_block_lines (body);
  for (size_t i = 0, edge = 0; i < body->n_blocks; i++)
    {
      fprintf (stream, "  bb %zu", i);
      if (lines[i])
        fprintf (stream, " at line %" PRIu32, lines[i]);
      if (function->flow.margins[i] > 0)
        fprintf (stream, ": estimated %.0f, at most %.0f,",
                 function->flow.measured[i],
                 function->flow.measured[i] + function->flow.margins[i]);
      else if (function->flow.measured[i] >= 0)
        fprintf (stream, ": measured %.0f,", function->flow.measured[i]);
      else
        fputs (": not measured,", stream);
      fprintf (stream, " inferred %.0f", function->flow.blocks[i]);
      for (; edge < body->n_edges && body->edges[edge].src == i; edge++)
        fprintf (stream, "; %.1f%% to bb %" PRIu32,
                 edge_percentage (function, edge), body->edges[edge].dest);
      fputc ('\n', stream);
    }
}

static void
print_calls (const struct function_counts *function, FILE *stream)
{
  const struct body *body = function->body;
  const struct call_counts *targets = &function->indirect_calls;
  for (size_t i = 0, next = 0; i < body->n_statements; i++)
    {
      const struct body_statement *call = &body->statements[i];
      if (call->kind == STATEMENT_EDGE)
        continue;
      uint32_t line = source_line (body, call->frame, call->at);
      double runs = function->flow.blocks[call->place];
      if (call->callee)
        fprintf (stream,
                 "  call of %s at line %" PRIu32 ": %.0f, %.3f per entry\n",
                 call->callee->id.name, line, runs,
                 runs / fmax (function->flow.blocks[0], 1));
      for (; next < targets->n && targets->items[next].statement == i; next++)
        {
          const struct call_count *target = &targets->items[next];
          /* The profile need not know all the targets.  */
          double calls = fmax (target->total, runs);
          fprintf (stream, "  target %s at line %" PRIu32 ": %.0f, %.1f%%%s\n",
                   target->callee.name, line, target->count,
                   100 * target->count / calls,
                   target->unproven > 0 ? ", guessed" : "");
        }
    }
}

void
dump_function_counts (const struct function_counts *function, bool details,
                      FILE *stream)
{
  fprintf (stream, "\n%s: ", identity_of (function)->name);
  if (!function->flow.blocks)
    {
      fprintf (stream, "%s\n", function_status_names[function->status]);
      return;
    }
  const struct weight *weight = &function->weight;
  fprintf (stream,
           "entry %.0f, %s; weight %.0f exact, %.0f recovered, %.0f lost\n",
           function->flow.blocks[0], function_status_names[function->status],
           weight->exact, weight->recovered, weight->lost);
  ARRAY_FOR_EACH (match, function->matches)
    print_match (match, stream);
  print_calls (function, stream);
  dump_value_histograms (function, stream);
  if (details)
    print_blocks (function, stream);
}

/* Print TEXT as a Graphviz string.  */
static void
print_quoted (const char *text, FILE *stream)
{
  fputc ('"', stream);
  AUTO_FREE char *valid = valid_utf8 (text);
  for (const char *c = valid; *c; c++)
    fprintf (stream, strchr ("\"\\", *c) ? "\\%c" : "%c", *c);
  fputc ('"', stream);
}

static void
print_graph (const struct function_counts *function, size_t number,
             FILE *stream)
{
  const struct body *body = function->body;
  AUTO_FREE uint32_t *lines = find_block_lines (body);
  fprintf (stream, "  subgraph cluster_%zu {\n    label=", number);
  print_quoted (identity_of (function)->name, stream);
  fputs (";\n", stream);
  for (size_t i = 0; i < body->n_blocks; i++)
    {
      fprintf (stream, "    f%zu_%zu [label=\"bb %zu", number, i, i);
      if (lines[i])
        fprintf (stream, ", line %" PRIu32, lines[i]);
      fprintf (stream, "\\n%.0f\"%s];\n", function->flow.blocks[i],
               function->flow.measured[i] < 0 ? ", style=dashed" : "");
    }
  for (size_t i = 0; i < body->n_edges; i++)
    fprintf (stream,
             "    f%zu_%" PRIu32 " -> f%zu_%" PRIu32 " [label=\"%.1f%%\"];\n",
             number, body->edges[i].src, number, body->edges[i].dest,
             edge_percentage (function, i));
  fputs ("  }\n", stream);
}

void
dump_graphs (const struct function_counts *functions, size_t n, FILE *stream)
{
  fputs ("digraph afdo {\n  node [shape=box];\n", stream);
  for (size_t i = 0; i < n; i++)
    if (functions[i].flow.blocks)
      print_graph (&functions[i], i, stream);
  fputs ("}\n", stream);
}
