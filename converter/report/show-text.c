/* The overview of a profile, for people.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/show.h"

#include "common/format/profile-file.h"
#include "common/profile/provenance.h"
#include "common/util/base.h"
#include "converter/util/display.h"

char *
describe_evidence (const struct profile *profile)
{
  static const char *const kinds[N_EVIDENCES]
      = { "samples of branch records", "timer samples" };
  char *text = NULL;
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    {
      const struct evidence_total *total = &profile->totals[kind];
      if (!total->scale)
        continue;
      AUTO_FREE char *phrase
          = total->samples
                ? xasprintf ("%" PRIu64 " %s", total->samples, kinds[kind])
                : xasprintf ("counts from an unknown number of %s",
                             kind == EVIDENCE_BRANCH ? "samples"
                                                     : kinds[kind]);
      text = text ? reconcat (text, text, " and ", phrase, NULL)
                  : xstrdup (phrase);
    }
  return text ? text : xstrdup ("no samples");
}

static void
print_summary (FILE *stream, const struct ranking *ranking)
{
  struct profile_summary summary;
  profile_summarize (ranking->profile, &summary);
  AUTO_FREE char *evidence = describe_evidence (ranking->profile);
  fprintf (stream, "Evidence:       %s\n", evidence);
  if (ranking->profile->totals[EVIDENCE_TIMER].scale)
    fputs ("                Counts from timer samples are estimated, and "
           "indirect targets guessed.\n",
           stream);
  fprintf (stream, "Profile:        %" PRI_PROFILE_ID "\n",
           profile_id (ranking->whole));
  ARRAY_FOR_EACH (origin, ranking->whole->origins)
    {
      AUTO_FREE char *text = origin_describe (origin);
      fprintf (stream, "Origin:         %s\n", text);
    }
  fprintf (stream, "Functions:      %zu sampled, %zu with no sample\n",
           ranking->n_sampled,
           arrlenu (ranking->functions) - ranking->n_sampled);
  fprintf (stream, "Total weight:   %" PRIu64 " executions of lines\n",
           ranking->weight);
  fprintf (stream, "Largest count:  %" PRIu64 "\n", summary.max_count);
  fprintf (stream,
           "Hot threshold:  %" PRIu64 " for 99%% of all counts, %" PRIu64
           " for 99.9%%\n",
           summary.count_at_99, summary.count_at_99_9);
}

static void
print_contexts (FILE *stream, const struct ranking *ranking, size_t top)
{
  const struct listed_context *contexts = ranking->contexts.items;
  if (contexts)
    fprintf (stream, "\n%7s %14s %13s  %s\n", "Share", "Weight", "Entries",
             "Calling context");
  for (size_t i = 0; i < arrlenu (contexts) && i < top; i++)
    {
      fprintf (stream, "%6.2f%% %14" PRIu64 " %13" PRIu64 "  ",
               percentage (contexts[i].weight, ranking->weight),
               contexts[i].weight, contexts[i].entry);
      display_text (stream, contexts[i].path);
      fputs (contexts[i].instance->kind == INSTANCE_CHOSEN ? " (to inline)\n"
                                                           : "\n",
             stream);
    }
  if (arrlenu (contexts) > top)
    fprintf (stream, "... and %zu more\n", arrlenu (contexts) - top);
}

void
show_overview (FILE *stream, const struct ranking *ranking, size_t top)
{
  print_summary (stream, ranking);
  if (ranking->n_sampled)
    fprintf (stream, "\n%7s %14s %13s  %s\n", "Share", "Weight", "Entries",
             "Function");
  for (size_t i = 0; i < ranking->n_sampled && i < top; i++)
    {
      const struct ranked_function *function = &ranking->functions[i];
      fprintf (stream, "%6.2f%% %14" PRIu64 " %13" PRIu64 "  ",
               percentage (function->weight, ranking->weight),
               function->weight, function->entry);
      display_function (stream, function->name, function->unit);
      putc ('\n', stream);
    }
  if (ranking->n_sampled > top)
    fprintf (stream, "... and %zu more; --top 0 lists them all\n",
             ranking->n_sampled - top);
  print_contexts (stream, ranking, top);
}
