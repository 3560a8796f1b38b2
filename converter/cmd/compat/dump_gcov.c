/* dump_gcov: list a profile as google/autofdo's tool does.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/profile-file.h"
#include "common/profile/lines.h"
#include "common/util/base.h"
#include "converter/cmd/compat/old-flags.h"
#include "converter/report/ranking.h"
#include "converter/util/display.h"

static const struct old_flag table[] = { { 0 } };

static void
print_name (FILE *stream, const char *name, const struct instance *in_file_of)
{
  display_text (stream, name);
  putc (':', stream);
  display_text (stream, in_file_of->id.source ? in_file_of->id.source : "");
}

static void
print_position (FILE *stream, int depth, struct position at)
{
  fprintf (stream, "%*s%u", 2 * depth, "", (uint16_t)at.line);
  if (at.discriminator)
    fprintf (stream, ".%" PRIu32, at.discriminator);
  fputs (": ", stream);
}

static void
print_line (FILE *stream, int depth, const struct instance *instance,
            struct line *line)
{
  print_position (stream, depth, line->at);
  fprintf (stream, "%" PRIu64, line->count);
  ARRAY_SORT (line->targets, line_target_compare_counts);
  ARRAY_FOR_EACH (target, line->targets)
    {
      fputs ("  ", stream);
      print_name (stream, target->name, instance);
      fprintf (stream, ":%" PRIu64, target->count);
    }
  putc ('\n', stream);
}

static void
print_instance (FILE *stream, const struct profile *profile, int depth,
                const struct instance *instance)
{
  if (depth)
    print_position (stream, depth, instance->call);
  print_name (stream, instance->id.name, instance);
  fprintf (stream, " total:%" PRIu64, lines_total (profile, instance));
  if (!depth)
    fprintf (stream, " head:%" PRIu64 " timestamp: %" PRIu64,
             profile_plain_count (profile, &instance->entry),
             instance->first_run);
  putc ('\n', stream);

  /* Offsets wrap around, so those above the declaration come last.  */
  SCOPED (lines) lines;
  lines_init (&lines, profile, instance->points, true);
  for (int above = 0; above <= 1; above++)
    ARRAY_FOR_EACH (line, lines.items)
      if ((line->at.line < 0) == above)
        print_line (stream, depth + 1, instance, line);
  for (int above = 0; above <= 1; above++)
    ARRAY_FOR_EACH (inlined, instance->inlined)
      if (((*inlined)->call.line < 0) == above)
        print_instance (stream, profile, depth + 1, *inlined);
}

/* Print the functions of the sorted PROFILE that have counts.  */
static void
print_functions (FILE *stream, const struct profile *profile)
{
  SCOPED (ranking) ranking;
  ranking_init (&ranking, profile);
  ARRAY_FOR_EACH (function, ranking.functions)
    for (size_t i = 0; function->weight && i < function->n_versions; i++)
      print_instance (stream, profile, 0, function->versions[i]);
}

static struct error *
run (void)
{
  if (arrlen (old_words) != 1)
    old_usage_error ("give exactly one profile");

  SCOPED (profile) profile = { 0 };
  struct error *err = profile_read_standard (old_words[0], &profile);
  if (!err)
    {
      warn_if_weightless (old_words[0], &profile);
      print_functions (stdout, &profile);
    }
  return err;
}

const struct subcommand dump_gcov_command
    = { "dump_gcov",
        .argp = { .args_doc = "PROFILE",
                  .doc = "List the part of a profile that a stock GCC reads."
                         "\v'afdo show' prints all that the plugin reads." },
        .old_flags = table, .run = run };
