/* Printing how far two profiles agree.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/comparison.h"

#include "common/util/base.h"
#include "converter/util/display.h"

#include <math.h>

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
  if (!order)
    order = strcmp (a->name, b->name);
  return order ? order : COMPARE (a->line, b->line);
}

struct compared_function *
most_moved (const struct compared_function *parts, size_t top)
{
  const double least_shown = 0.00005;
  struct compared_function *moved = NULL;
  ARRAY_FOR_EACH (function, parts)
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
  AUTO_ARRAY struct compared_function *moved
      = most_moved (comparison->functions, top);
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
  AUTO_ARRAY struct compared_function *moved
      = most_moved (comparison->functions, top);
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
