/* What a report says, table by table.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/report.h"

#include "common/util/base.h"
#include "converter/util/display.h"

#include <math.h>

/* Add NAME, which leads to FUNCTION unless that is null.  */
static void
add_name (struct table *table, const char *name,
          const struct known_function *function)
{
  AUTO_FREE char *shown = display_name (name, false);
  table_add_cell (table, CELL_TEXT, "%s", shown)->function = function;
}

static const char *
time_heading (const struct report *report)
{
  return report->time.is_not_time ? "Samples" : "Time";
}

static void
fill_time (struct table *table, const struct report *report)
{
  const struct time_use *time = &report->time;
  if (time->total <= 0)
    {
      table_add_note (
          table, "A profile counts executions.  For time and machine code, "
                 "give 'afdo report' its recording with --recording.");
      return;
    }
  AUTO_FREE char *summary = time_use_summary (time);
  table_add_note (table, "%s", summary);
  table_add_note (table,
                  "This is from %" PRIu64
                  " samples, so a share may be off by %.1f points.",
                  time->samples, 100 / sqrt (fmax ((double)time->samples, 1)));
  TABLE_COLUMNS (table, time_heading (report), "Rebuilt", "Where");
  AUTO_ARRAY struct time_part *parts = time_use_by_binary (time);
  ARRAY_FOR_EACH (part, parts)
    if (table_has_room (table))
      {
        AUTO_FREE char *place = time_part_describe (part);
        table_add_share (table, time_use_percentage (time, part->amount));
        table_add_cell (table, CELL_TEXT,
                        part->place == TIME_REBUILT ? "yes" : "no");
        table_add_cell (table, CELL_TEXT, "%s", place);
      }
}

static void
fill_prospects (struct table *table, const struct report *report)
{
  prospects_describe (&report->prospects, time_use_outside (&report->time),
                      table);
}

static void
fill_functions (struct table *table, const struct report *report)
{
  if (report->time.total > 0)
    TABLE_COLUMNS (table, time_heading (report));
  TABLE_COLUMNS (table, "Weight", "Entries", "Function", "Where");
  ARRAY_FOR_EACH (item, report->index.functions)
    {
      const struct known_function *function = *item;
      if (!(function->weight || function->entries || function->time > 0)
          || !table_has_room (table))
        continue;
      if (report->time.total > 0)
        table_add_share (table,
                         time_use_percentage (&report->time, function->time));
      table_add_share (table,
                       percentage (function->weight, report->ranking.weight));
      table_add_count (table, function->entries);
      add_name (table, function->name, function);
      AUTO_FREE char *place
          = function->foreign ? time_part_describe (function->foreign) : NULL;
      if (place)
        table_add_cell (table, CELL_TEXT, "not rebuilt: %s", place);
      else
        table_add_place (table, function->source, function->line);
    }
}

static void
add_decision (struct table *table, const struct report *report,
              const struct decision *decision)
{
  if (!table->headings)
    TABLE_COLUMNS (table, "Function", "Where", "Decision");
  if (!table_has_room (table))
    return;
  add_name (table, decision->function,
            function_index_find (&report->index, decision->function,
                                 decision->function_source));
  table_add_place (table, decision->source, decision->line);
  AUTO_FREE char *text = decision_describe (decision);
  table_add_cell (table, CELL_TEXT, "%s", text);
}

static void
fill_done (struct table *table, const struct report *report)
{
  static const char *const topics[]
      = { "inlining", "promotion", "unrolling", "splitting" };
  const struct decision *decisions = report->matching.decisions;
  for (size_t i = 0; decisions && i < ARRAY_SIZE (topics); i++)
    {
      size_t counts[2] = { 0, 0 };
      ARRAY_FOR_EACH (decision, decisions)
        if (strcmp (decision->topic, topics[i]) == 0)
          counts[decision_is_refusal (decision)]++;
      table_add_note (
          table, "In hot code, %s was done in %zu place%s and refused in %zu.",
          topics[i], counts[0], counts[0] == 1 ? "" : "s", counts[1]);
    }
  ARRAY_FOR_EACH (decision, decisions)
    if (!decision_is_refusal (decision))
      add_decision (table, report, decision);
}

static void
fill_refused (struct table *table, const struct report *report)
{
  ARRAY_FOR_EACH (decision, report->matching.decisions)
    if (decision_is_refusal (decision))
      add_decision (table, report, decision);
}

static void
fill_matching (struct table *table, const struct report *report)
{
  const struct matching *matching = &report->matching;
  if (!matching->n_units)
    return;
  uint64_t total = match_total (&matching->weights);
  table_add_note (table,
                  "In %zu unit%s, %.2f%% of the weight matched: %.2f%% "
                  "exact, %.2f%% recovered, %.2f%% lost.",
                  matching->n_units, matching->n_units == 1 ? "" : "s",
                  match_percentage (&matching->weights),
                  percentage (matching->weights.of[MATCH_EXACT], total),
                  percentage (matching->weights.of[MATCH_RECOVERED], total),
                  percentage (matching->weights.of[MATCH_LOST], total));
  TABLE_COLUMNS (table, "Lost", "Recovered", "Status", "Function", "Where");
  ARRAY_FOR_EACH (item, matching->functions)
    {
      const struct matched_function *function = *item;
      const uint64_t *weights = function->weights.of;
      if (!(weights[MATCH_LOST] || weights[MATCH_RECOVERED])
          || !table_has_room (table))
        continue;
      table_add_share (table, percentage (weights[MATCH_LOST], total));
      table_add_share (table, percentage (weights[MATCH_RECOVERED], total));
      table_add_cell (table, CELL_TEXT, "%s", function->status);
      add_name (table, function->name,
                function_index_find (&report->index, function->name,
                                     function->source));
      table_add_place (table, function->source, function->line);
    }
}

/* Add the PARTS that moved most, which ARE_LINES or else functions.  */
static void
add_changes (struct table *table, const struct report *report,
             const struct compared_function *parts, bool are_lines)
{
  TABLE_COLUMNS (table, "Old", "New", "Change", "Function", "Where");
  AUTO_ARRAY struct compared_function *moved = most_moved (parts, SIZE_MAX);
  ARRAY_FOR_EACH (part, moved)
    if (table_has_room (table))
      {
        const struct known_function *function
            = function_index_find (&report->index, part->name, NULL);
        table_add_share (table, 100 * part->share[0]);
        table_add_share (table, 100 * part->share[1]);
        table_add_cell (table, CELL_NUMBER, "%+.2f",
                        100 * (part->share[1] - part->share[0]));
        add_name (table, part->name, function);
        if (function && function->line && part->line < POSITION_BAND / 2)
          table_add_place (table, function->source,
                           function->line + part->line);
        else if (are_lines)
          table_add_cell (table, CELL_TEXT, "line %+" PRId32, part->line);
        else
          table_add_place (table, NULL, 0);
      }
}

static void
fill_changed_functions (struct table *table, const struct report *report)
{
  const struct comparison *comparison = &report->comparison;
  if (!comparison->functions)
    return;
  table_add_note (
      table, "The profiles overlap by %.2f%% by line, and %.2f%% by function.",
      100 * comparison->line_overlap, 100 * comparison->function_overlap);
  add_changes (table, report, comparison->functions, false);
}

static void
fill_changed_lines (struct table *table, const struct report *report)
{
  add_changes (table, report, report->comparison.lines, true);
}

struct placed_value
{
  const struct heat_file *file;
  const struct heat_value *value;
};

static int
compare_values (const void *left, const void *right)
{
  const struct placed_value *a = left, *b = right;
  if (a->value->count != b->value->count)
    return COMPARE (b->value->count, a->value->count);
  return a->file != b->file ? COMPARE (a->file, b->file)
                            : COMPARE (a->value, b->value);
}

/* Add the histograms of branches and moves if OF_BRANCHES, else the others. */
static void
add_values (struct table *table, const struct heat *heat, bool of_branches)
{
  AUTO_ARRAY struct placed_value *values = NULL;
  ARRAY_FOR_EACH (file, heat->files)
    ARRAY_FOR_EACH (value, file->values)
      if ((value->kind == VALUE_BRANCH || value->kind == VALUE_MOVE)
          == of_branches)
        arrput (values, ((struct placed_value){ file, value }));
  ARRAY_SORT (values, compare_values);
  TABLE_COLUMNS (table, of_branches ? "Misses" : "Seen", "Where", "Values");
  ARRAY_FOR_EACH (item, values)
    if (table_has_room (table))
      {
        table_add_count (table, item->value->count);
        table_add_place (table, item->file->path, item->value->line);
        table_add_cell (table, CELL_TEXT, "%s", item->value->text);
      }
}

static void
fill_values (struct table *table, const struct report *report)
{
  add_values (table, &report->heat, false);
}

static void
fill_branches (struct table *table, const struct report *report)
{
  add_values (table, &report->heat, true);
}

static void
fill_contexts (struct table *table, const struct report *report)
{
  TABLE_COLUMNS (table, "Weight", "Entries", "Context", "To inline");
  ARRAY_FOR_EACH (context, report->ranking.contexts.items)
    if (table_has_room (table))
      {
        const struct instance *instance = context->instance;
        table_add_share (table,
                         percentage (context->weight, report->ranking.weight));
        table_add_count (table, context->entry);
        table_add_cell (table, CELL_TEXT, "%s", context->path)->function
            = function_index_find (&report->index, instance->id.name,
                                   instance->id.source);
        table_add_cell (table, CELL_NUMBER,
                        instance->kind == INSTANCE_CHOSEN ? "yes" : "no");
      }
}

static void
fill_calls (struct table *table, const struct report *report)
{
  TABLE_COLUMNS (table, "Calls", "Share of the call", "Caller", "Where",
                 "Target");
  ARRAY_FOR_EACH (item, report->index.calls)
    if (!(*item)->was_inlined && table_has_room (table))
      {
        const struct known_call *call = *item;
        table_add_count (table, call->count);
        table_add_share (table, percentage (call->count, call->of_all));
        add_name (table, call->caller->name, call->caller);
        table_add_place (table, call->caller->source, call->line);
        AUTO_FREE char *target = display_name (call->callee->name, false);
        table_add_cell (table, CELL_TEXT, "%s%s", target,
                        call->is_guessed ? " (guessed)" : "")
            ->function
            = call->callee;
      }
}

struct table *
report_tables (const struct report *report, size_t max_rows,
               size_t max_functions)
{
  static const struct
  {
    const char *id, *title;
    void (*fill) (struct table *, const struct report *);
  } parts[] = {
    { "time", "Where the time goes", fill_time },
    { "prospects", "What a profile can gain", fill_prospects },
    { "functions", "Hottest functions", fill_functions },
    { "changes", "What changed", fill_changed_functions },
    { "changed-lines", "Lines that changed", fill_changed_lines },
    { "matching", "What matched", fill_matching },
    { "done", "What the compiler did", fill_done },
    { "refused", "What it refused", fill_refused },
    { "calls", "Call targets", fill_calls },
    { "callers", "Calling contexts", fill_contexts },
    { "values", "Sizes, divisors and trips", fill_values },
    { "branches", "Hard-to-predict branches", fill_branches },
  };
  struct table *tables = NULL;
  for (size_t i = 0; i < ARRAY_SIZE (parts); i++)
    {
      arrput (tables,
              ((struct table){ parts[i].id, parts[i].title,
                               .max_rows = parts[i].fill == fill_functions
                                               ? max_functions
                                               : max_rows }));
      parts[i].fill (&arrlast (tables), report);
    }
  return tables;
}

/* Return a table for CALLS, which names their callers if AS_CALLERS.  */
static struct table
call_table (struct known_call *const *calls, bool as_callers, size_t max_rows)
{
  struct table table
      = { .title = as_callers ? "Callers" : "Callees", .max_rows = max_rows };
  TABLE_COLUMNS (&table, "Calls", "Function", "Where", "As recorded");
  ARRAY_FOR_EACH (item, calls)
    if (table_has_room (&table))
      {
        const struct known_call *call = *item;
        const struct known_function *other
            = as_callers ? call->caller : call->callee;
        table_add_count (&table, call->count);
        add_name (&table, other->name, other);
        table_add_place (&table, call->caller->source, call->line);
        table_add_cell (&table, CELL_TEXT,
                        call->was_inlined ? "inlined" : "called");
      }
  return table;
}

struct table *
function_tables (const struct report *report,
                 const struct known_function *function, size_t max_rows)
{
  struct table *tables = NULL;
  arrput (tables, call_table (function->callers, true, max_rows));
  arrput (tables, call_table (function->callees, false, max_rows));
  arrput (tables,
          ((struct table){ .title = "What the compiler did and refused",
                           .max_rows = max_rows }));
  ARRAY_FOR_EACH (decision, function->decisions)
    add_decision (&arrlast (tables), report, *decision);
  return tables;
}
