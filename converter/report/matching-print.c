/* Printing how much of a profile a build used.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/matching.h"

#include "common/util/base.h"
#include "converter/util/display.h"

uint64_t
match_total (const struct match_weights *weights)
{
  uint64_t total = 0;
  for (int match = 0; match < N_MATCHES; match++)
    total = saturating_add (total, weights->of[match]);
  return total;
}

double
match_percentage (const struct match_weights *weights)
{
  uint64_t total = match_total (weights);
  return percentage (total - weights->of[MATCH_LOST], total);
}

/* Whether FUNCTION has weight that did not match exactly.  */
static bool
matched_function_differs (const struct matched_function *function)
{
  return function->weights.of[MATCH_RECOVERED]
         || function->weights.of[MATCH_LOST];
}

static size_t
count_listed (const struct matching *matching, size_t top)
{
  size_t n = 0;
  while (n < top && n < arrlenu (matching->functions)
         && matched_function_differs (matching->functions[n]))
    n++;
  return n;
}

void
matching_print (FILE *stream, const struct matching *matching, size_t top)
{
  uint64_t total = match_total (&matching->weights);
  fprintf (stream, "Matched: %.2f%% of the weight of %zu unit%s\n",
           match_percentage (&matching->weights), matching->n_units,
           matching->n_units == 1 ? "" : "s");
  for (int match = 0; match < N_MATCHES; match++)
    fprintf (stream, "%7.2f%% %s\n",
             percentage (matching->weights.of[match], total),
             match_names[match]);
  if (matching->unclaimed)
    fprintf (stream, "%7.2f%% is lost because no unit has its code\n",
             percentage (matching->unclaimed, total));
  if (matching->n_unverified)
    fprintf (stream,
             "Not verified: %" PRIu64 " function%s matched by layout alone\n",
             matching->n_unverified, matching->n_unverified == 1 ? "" : "s");

  size_t n = count_listed (matching, top);
  if (n)
    fprintf (stream, "\n%8s %9s  %-9s %s\n", "Lost", "Recovered", "Status",
             "Function");
  for (size_t i = 0; i < n; i++)
    {
      const struct matched_function *function = matching->functions[i];
      fprintf (stream, "%7.2f%% %8.2f%%  ",
               percentage (function->weights.of[MATCH_LOST], total),
               percentage (function->weights.of[MATCH_RECOVERED], total));
      AUTO_FREE char *name = display_name (function->name, true);
      AUTO_FREE char *rest
          = xasprintf ("%-9s %s at %s:%" PRIu32, function->status, name,
                       function->source, function->line);
      display_text (stream, rest);
      putc ('\n', stream);
    }
}

static json_t *
weights_object (const struct match_weights *weights)
{
  json_t *object = json_object ();
  for (int match = 0; match < N_MATCHES; match++)
    json_object_set_new (object, match_names[match],
                         json_from_count (weights->of[match]));
  return object;
}

void
matching_print_json (FILE *stream, const struct matching *matching, size_t top)
{
  json_t *functions = json_array ();
  for (size_t i = 0, n = count_listed (matching, top); i < n; i++)
    {
      const struct matched_function *function = matching->functions[i];
      json_array_append_new (
          functions, json_pack ("{ss ss so ss so}", "name", function->name,
                                "source", function->source, "line",
                                json_from_count (function->line), "status",
                                function->status, "weight",
                                weights_object (&function->weights)));
    }
  json_print (stream,
              json_pack ("{sf so so so so so}", "matched",
                         match_percentage (&matching->weights), "units",
                         json_from_count (matching->n_units), "weight",
                         weights_object (&matching->weights), "unclaimed",
                         json_from_count (matching->unclaimed), "unverified",
                         json_from_count (matching->n_unverified), "functions",
                         functions));
}
