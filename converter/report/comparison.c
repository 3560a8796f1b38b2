/* How far two profiles agree.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/comparison.h"

#include "common/base.h"
#include "common/contexts.h"
#include "common/lines.h"
#include "common/profile-file.h"
#include "converter/report/display.h"
#include "converter/report/ranking.h"

#include <math.h>

/* The weight that one side gives to a function, or to one of its lines.  */
struct part
{
  const char *name;
  int32_t line;
  int side;
  uint64_t weight;
};

static void
add_lines (struct part **parts, const struct profile *profile, int side,
           const struct instance *instance)
{
  SCOPED (lines) lines;
  lines_init (&lines, profile, instance->points, false);
  ARRAY_FOR_EACH (line, lines.items)
    arrput (*parts,
            ((struct part){ instance->id.name, line->at.line, side,
                            plain_executions (profile, line->count) }));
  ARRAY_FOR_EACH (inlined, instance->inlined)
    add_lines (parts, profile, side, *inlined);
}

static int
compare_parts (const void *left, const void *right)
{
  const struct part *a = left, *b = right;
  int order = strcmp (a->name, b->name);
  return order ? order : COMPARE (a->line, b->line);
}

/* Return an array with the two sides of each of PARTS that has weight, and
   set *OVERLAP.  */
static struct compared_function *
pair_up (struct part *parts, double *overlap)
{
  ARRAY_SORT (parts, compare_parts);
  struct compared_function *pairs = NULL;
  const struct part *last = NULL;
  ARRAY_FOR_EACH (part, parts)
    if (part->weight)
      {
        if (!last || compare_parts (last, part) != 0)
          arrput (pairs, ((struct compared_function){ .name = part->name }));
        uint64_t *sum = &arrlast (pairs).weight[part->side];
        *sum = saturating_add (*sum, part->weight);
        last = part;
      }

  double totals[2] = { 0, 0 };
  ARRAY_FOR_EACH (pair, pairs)
    for (int side = 0; side < 2; side++)
      totals[side] += (double)pair->weight[side];
  *overlap = 0;
  ARRAY_FOR_EACH (pair, pairs)
    {
      for (int side = 0; side < 2; side++)
        pair->share[side]
            = (double)pair->weight[side] / fmax (totals[side], 1);
      *overlap += fmin (pair->share[0], pair->share[1]);
    }
  return pairs;
}

static double
overlap_by_context (const struct profile *profiles)
{
  struct context_list lists[2];
  AUTO_ARRAY struct part *parts = NULL;
  for (int side = 0; side < 2; side++)
    {
      context_list_init (&lists[side], &profiles[side], true);
      ARRAY_FOR_EACH (context, lists[side].items)
        arrput (parts,
                ((struct part){ context->path, 0, side, context->weight }));
    }
  double overlap;
  struct compared_function *pairs = pair_up (parts, &overlap);
  arrfree (pairs);
  context_list_deinit (&lists[0]);
  context_list_deinit (&lists[1]);
  return overlap;
}

struct error *
comparison_init (struct comparison *comparison, const char *const *paths)
{
  *comparison = (struct comparison){ 0 };
  AUTO_ARRAY struct part *functions = NULL;
  AUTO_ARRAY struct part *lines = NULL;
  for (int side = 0; side < 2; side++)
    {
      struct error *err
          = profile_read (paths[side], &comparison->profiles[side]);
      if (err)
        return err;
      warn_if_weightless (paths[side], &comparison->profiles[side]);
      const struct profile *profile = profile_without_contexts (
          &comparison->profiles[side], &comparison->context_free[side]);
      ARRAY_FOR_EACH (function, profile->functions)
        {
          struct part whole = { (*function)->id.name, 0, side,
                                instance_weight (profile, *function) };
          arrput (functions, whole);
          add_lines (&lines, profile, side, *function);
        }
    }
  comparison->functions = pair_up (functions, &comparison->function_overlap);
  struct compared_function *line_pairs
      = pair_up (lines, &comparison->line_overlap);
  arrfree (line_pairs);
  comparison->has_contexts = comparison->profiles[0].has_contexts
                             && comparison->profiles[1].has_contexts;
  if (comparison->has_contexts)
    comparison->context_overlap = overlap_by_context (comparison->profiles);
  return NULL;
}

void
comparison_deinit (struct comparison *comparison)
{
  arrfree (comparison->functions);
  for (int side = 0; side < 2; side++)
    {
      profile_deinit (&comparison->profiles[side]);
      profile_deinit (&comparison->context_free[side]);
    }
}

static double
change (const struct compared_function *function)
{
  return function->share[1] - function->share[0];
}

static int
compare_changes (const void *left, const void *right)
{
  const struct compared_function *a = left, *b = right;
  int order = COMPARE (fabs (change (b)), fabs (change (a)));
  return order ? order : strcmp (a->name, b->name);
}

/* Return an array of the TOP functions whose shares moved most.  */
static struct compared_function *
most_moved (const struct comparison *comparison, size_t top)
{
  const double least_shown = 0.00005;
  struct compared_function *moved = NULL;
  ARRAY_FOR_EACH (function, comparison->functions)
    if (fabs (change (function)) >= least_shown)
      arrput (moved, *function);
  ARRAY_SORT (moved, compare_changes);
  if (arrlenu (moved) > top)
    arrsetlen (moved, top);
  return moved;
}

void
comparison_print (FILE *stream, const struct comparison *comparison,
                  size_t top)
{
  fprintf (stream, "Overlap: %.2f%% by line, %.2f%% by function",
           100 * comparison->line_overlap, 100 * comparison->function_overlap);
  if (comparison->has_contexts)
    fprintf (stream, ", %.2f%% by calling context",
             100 * comparison->context_overlap);
  putc ('\n', stream);
  AUTO_ARRAY struct compared_function *moved = most_moved (comparison, top);
  if (moved)
    fprintf (stream, "\n%7s %7s %7s  %s\n", "Old", "New", "Change",
             "Function");
  ARRAY_FOR_EACH (function, moved)
    {
      fprintf (stream, "%6.2f%% %6.2f%% %+7.2f  ", 100 * function->share[0],
               100 * function->share[1], 100 * change (function));
      display_function (stream, function->name, NULL);
      putc ('\n', stream);
    }
}

void
comparison_print_json (FILE *stream, const struct comparison *comparison,
                       size_t top)
{
  AUTO_ARRAY struct compared_function *moved = most_moved (comparison, top);
  json_t *functions = json_array ();
  ARRAY_FOR_EACH (function, moved)
    json_array_append_new (functions,
                           json_pack ("{so sf sf}", "name",
                                      json_from_text (function->name), "old",
                                      100 * function->share[0], "new",
                                      100 * function->share[1]));
  json_print (stream,
              json_pack ("{sf sf so* so}", "line_overlap",
                         100 * comparison->line_overlap, "function_overlap",
                         100 * comparison->function_overlap, "context_overlap",
                         comparison->has_contexts
                             ? json_real (100 * comparison->context_overlap)
                             : NULL,
                         "functions", functions));
}

/* Order functions by their falling weight on the side that SIDE points to.  */
static int
compare_weights (const void *left, const void *right, void *side)
{
  const struct compared_function *a = left, *b = right;
  int order = COMPARE (b->weight[*(int *)side], a->weight[*(int *)side]);
  return order ? order : strcmp (a->name, b->name);
}

void
comparison_print_relative (FILE *stream, const struct comparison *comparison,
                           double cutoff, bool demangle)
{
  uint64_t most[2] = { 0, 0 };
  AUTO_ARRAY struct compared_function *functions = NULL;
  ARRAY_FOR_EACH (function, comparison->functions)
    {
      arrput (functions, *function);
      for (int side = 0; side < 2; side++)
        if (function->weight[side] > most[side])
          most[side] = function->weight[side];
    }
  for (int side = 0; side < 2 && functions; side++)
    {
      qsort_r (functions, arrlenu (functions), sizeof *functions,
               compare_weights, &side);
      ARRAY_FOR_EACH (function, functions)
        {
          double old = percentage (function->weight[0], most[0]);
          double new = percentage (function->weight[1], most[1]);
          bool hot_in_old = function->weight[0] && old >= cutoff;
          if (side == 0 ? !hot_in_old : hot_in_old || new < cutoff)
            continue;
          AUTO_FREE char *shown = display_name (function->name, false);
          fprintf (stream, "%.4f%% %.4f%% ", old, new);
          display_text (stream, demangle ? shown : function->name);
          putc ('\n', stream);
        }
    }
}
