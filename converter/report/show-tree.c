/* The inline trees of chosen functions, for people.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/show.h"

#include "common/profile/lines.h"
#include "common/profile/values.h"
#include "common/util/base.h"
#include "converter/util/display.h"

/* Whether INSTANCE is or holds WANTED; if AS_CONTEXT, as a calling
   context.  */
static bool
holds_function (const struct instance *instance, const char *wanted,
                bool as_context)
{
  ARRAY_FOR_EACH (inlined, instance->inlined)
    if (holds_function (*inlined, wanted, as_context))
      return true;
  return (!as_context || instance->kind != INSTANCE_INLINED)
         && display_name_matches (instance->id.name, wanted);
}

const struct instance **
show_select (const struct profile *profile, const char *wanted)
{
  const struct instance **selected = NULL;
  ARRAY_FOR_EACH (function, profile->functions)
    if (display_name_matches ((*function)->id.name, wanted)
        || holds_function (*function, wanted, true))
      arrput (selected, *function);
  if (!selected)
    ARRAY_FOR_EACH (function, profile->functions)
      if (holds_function (*function, wanted, false))
        arrput (selected, *function);
  return selected;
}

/* Begin a row of the tree with COUNT and the place AT in INSTANCE.  */
static void
print_place (FILE *stream, int depth, uint64_t count,
             const struct instance *instance, struct position at)
{
  fprintf (stream, "%14" PRIu64 "  %*s", count, 2 * depth, "");
  if (instance->id.line && at.line >= POSITION_BAND / 2)
    fprintf (stream, "included line %" PRIu32,
             (instance->id.line + at.line) % POSITION_BAND);
  else if (instance->id.line)
    fprintf (stream, "line %" PRId64, (int64_t)instance->id.line + at.line);
  else
    fprintf (stream, "line %+" PRId32, at.line);
  if (at.column)
    fprintf (stream, ":%" PRIu32, at.column);
  if (at.discriminator)
    fprintf (stream, ".%" PRIu32, at.discriminator);
}

static void
print_line (FILE *stream, const struct profile *profile, int depth,
            const struct instance *instance, struct line *line)
{
  print_place (stream, depth, plain_executions (profile, line->count),
               instance, line->at);
  if (line->margin)
    fprintf (stream, "  (estimated, at most %" PRIu64 ")",
             plain_executions (profile,
                               saturating_add (line->count, line->margin)));
  ARRAY_SORT (line->targets, line_target_compare_counts);
  ARRAY_FOR_EACH (target, line->targets)
    {
      fputs (target == line->targets ? "  calls " : ", ", stream);
      display_function (stream, target->name, NULL);
      fprintf (stream, " %" PRIu64 "%s",
               plain_executions (profile, target->count),
               target->is_guessed ? " (guessed)" : "");
    }
  putc ('\n', stream);
}

static void
print_values (FILE *stream, const struct profile *profile, int depth,
              const struct instance *instance)
{
  for (struct value_histogram histogram = { 0 };
       instance_next_histogram (instance, &histogram);)
    {
      if (histogram.begin->kind == VALUE_OUTCOME)
        continue;
      AUTO_FREE char *text = value_histogram_describe (profile, histogram);
      print_place (stream, depth, value_histogram_total (profile, histogram),
                   instance, histogram.begin->at);
      fprintf (stream, "  %s\n", text);
    }
}

static void
print_heading (FILE *stream, const struct profile *profile,
               const struct instance *instance)
{
  display_function (stream, instance->id.name, NULL);
  if (instance->id.source)
    {
      fputs (" of ", stream);
      display_text (stream, lbasename (instance->id.source));
    }
  if (instance->compiler)
    fprintf (stream, ", built by GCC %" PRIu32, instance->compiler);
  if (instance_was_sampled (profile, instance))
    fprintf (stream, ", weight %" PRIu64 "\n",
             instance_weight (profile, instance));
  else
    fputs (", no sample\n", stream);
}

/* Print the lines and the inlined calls of INSTANCE, in source order, and
   then its values.  */
static void
print_body (FILE *stream, const struct profile *profile, int depth,
            const struct instance *instance)
{
  static const char *const verbs[N_INSTANCE_KINDS]
      = { "  inlines ", "  should inline ", "  enters " };
  SCOPED (lines) lines;
  lines_init (&lines, profile, instance->points, true);
  size_t next = 0, n_lines = arrlenu (lines.items);
  ARRAY_FOR_EACH (item, instance->inlined)
    {
      const struct instance *inlined = *item;
      while (next < n_lines && lines.items[next].at.line <= inlined->call.line)
        print_line (stream, profile, depth, instance, &lines.items[next++]);
      print_place (stream, depth,
                   profile_executions (profile, &inlined->entry), instance,
                   inlined->call);
      fputs (verbs[inlined->kind], stream);
      print_heading (stream, profile, inlined);
      if (instance_was_sampled (profile, inlined))
        print_body (stream, profile, depth + 1, inlined);
    }
  while (next < n_lines)
    print_line (stream, profile, depth, instance, &lines.items[next++]);
  print_values (stream, profile, depth, instance);
}

void
show_trees (FILE *stream, const struct profile *profile,
            const struct instance *const *functions)
{
  ARRAY_FOR_EACH (function, functions)
    {
      if (function != functions)
        putc ('\n', stream);
      fprintf (stream, "%14" PRIu64 "  ",
               profile_executions (profile, &(*function)->entry));
      print_heading (stream, profile, *function);
      print_body (stream, profile, 1, *function);
    }
}
