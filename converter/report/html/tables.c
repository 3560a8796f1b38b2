/* The tables of the web page.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/html/html.h"

#include "common/util/base.h"
#include "converter/util/display.h"

#define MAX_TABLE_ROWS 500

static void
begin_table (const struct page *page, const char *headings)
{
  fprintf (page->stream, "<div class=scroll><table><tr>%s\n", headings);
}

/* End a table that had N rows to show.  */
static void
end_table (const struct page *page, size_t n)
{
  fputs ("</table></div>\n", page->stream);
  if (n > MAX_TABLE_ROWS)
    fprintf (page->stream, "<p class=note>%zu more are not listed.</p>\n",
             n - MAX_TABLE_ROWS);
}

static void
write_share_cell (const struct page *page, uint64_t part, uint64_t whole)
{
  double share = percentage (part, whole);
  fprintf (page->stream, "<td class=bar style='--share:%.1f%%'>%.2f%%", share,
           share);
}

static void
write_count_cell (const struct page *page, uint64_t count)
{
  fputs ("<td>", page->stream);
  html_count (page, count);
}

/* Write NAME, linked to the source of INSTANCE if that is not null, and the
   base name of PATH with LINE.  */
static void
write_name_cell (const struct page *page, const char *name,
                 const struct instance *instance, const char *path,
                 int64_t line)
{
  fputs ("<td class=name><a", page->stream);
  if (instance)
    html_link_to_source (page, instance);
  putc ('>', page->stream);
  html_name (page, name, true);
  fputs ("</a> <small>", page->stream);
  html_text (page, path ? lbasename (path) : "");
  if (path && line)
    fprintf (page->stream, ":%" PRId64, line);
  fputs ("</small>", page->stream);
}

void
html_functions (const struct page *page)
{
  const struct ranking *ranking = page->annotation->ranking;
  begin_table (page, "<th>Share<th class=name>Function<th>Weight<th>Entries");
  for (size_t i = 0; i < ranking->n_sampled && i < MAX_TABLE_ROWS; i++)
    {
      const struct ranked_function *function = &ranking->functions[i];
      /* Versions without a source sort first.  */
      const struct instance *last
          = function->versions[function->n_versions - 1];
      fputs ("<tr>", page->stream);
      write_share_cell (page, function->weight, ranking->weight);
      write_name_cell (page, function->name, last, last->id.source,
                       last->id.line);
      write_count_cell (page, function->weight);
      write_count_cell (page, function->entry);
      putc ('\n', page->stream);
    }
  end_table (page, ranking->n_sampled);
}

void
html_contexts (const struct page *page)
{
  const struct ranking *ranking = page->annotation->ranking;
  const struct listed_context *contexts = ranking->contexts.items;
  begin_table (page, "<th>Share<th class=name>Context<th>Weight<th>Entries"
                     "<th>To inline");
  for (size_t i = 0; i < arrlenu (contexts) && i < MAX_TABLE_ROWS; i++)
    {
      const struct listed_context *context = &contexts[i];
      fputs ("<tr>", page->stream);
      write_share_cell (page, context->weight, ranking->weight);
      fputs ("<td class=name><a", page->stream);
      html_link_to_source (page, context->instance);
      putc ('>', page->stream);
      html_text (page, context->path);
      fputs ("</a>", page->stream);
      write_count_cell (page, context->weight);
      write_count_cell (page, context->entry);
      fprintf (page->stream, "<td>%s\n",
               context->instance->kind == INSTANCE_CHOSEN ? "yes" : "no");
    }
  end_table (page, arrlenu (contexts));
}

/* One target of a call in one inline context.  */
struct call
{
  const struct instance *caller;
  int32_t line;
  const char *target;
  uint64_t count, of_all; /* Calls of TARGET, and of every target.  */
  size_t order;
};

static void
find_calls (const struct profile *profile, const struct instance *instance,
            struct call **calls)
{
  ARRAY_FOR_EACH (point, instance->points)
    {
      struct counts all = { 0 };
      ARRAY_FOR_EACH (target, point->targets)
        counts_add (&all, &target->counts);
      ARRAY_FOR_EACH (target, point->targets)
        {
          struct call call = { instance,
                               point->at.line,
                               target->name,
                               profile_executions (profile, &target->counts),
                               profile_executions (profile, &all),
                               arrlenu (*calls) };
          if (call.count)
            arrput (*calls, call);
        }
    }
  ARRAY_FOR_EACH (inlined, instance->inlined)
    find_calls (profile, *inlined, calls);
}

static int
compare_calls (const void *left, const void *right)
{
  const struct call *a = left, *b = right;
  return a->count != b->count ? COMPARE (b->count, a->count)
                              : COMPARE (a->order, b->order);
}

void
html_calls (const struct page *page)
{
  const struct profile *profile = page->annotation->ranking->profile;
  AUTO_ARRAY struct call *calls = NULL;
  ARRAY_FOR_EACH (function, profile->functions)
    find_calls (profile, *function, &calls);
  ARRAY_SORT (calls, compare_calls);

  begin_table (page, "<th>Share of the call<th class=name>Caller"
                     "<th class=name>Target<th>Calls");
  for (size_t i = 0; i < arrlenu (calls) && i < MAX_TABLE_ROWS; i++)
    {
      const struct call *call = &calls[i];
      const struct identity *id = &call->caller->id;
      fputs ("<tr>", page->stream);
      write_share_cell (page, call->count, call->of_all);
      write_name_cell (page, id->name, call->caller, id->source,
                       id->line ? (int64_t)id->line + call->line : 0);
      write_name_cell (page, call->target, NULL, NULL, 0);
      write_count_cell (page, call->count);
      putc ('\n', page->stream);
    }
  end_table (page, arrlenu (calls));
}

void
html_matching (const struct page *page)
{
  const struct matching *matching = page->annotation->matching;
  uint64_t total = match_total (&matching->weights);
  fprintf (page->stream, "<p>In %zu unit%s, %.2f%% of the weight matched",
           matching->n_units, matching->n_units == 1 ? "" : "s",
           match_percentage (&matching->weights));
  for (int match = 0; match < N_MATCHES; match++)
    fprintf (page->stream, "%s %.2f%% %s", match ? "," : ":",
             percentage (matching->weights.of[match], total),
             match_names[match]);
  fputs (".</p>\n", page->stream);

  begin_table (page, "<th>Matched<th class=name>Function<th>Status<th>Exact"
                     "<th>Recovered<th>Lost");
  size_t n = 0;
  ARRAY_FOR_EACH (item, matching->functions)
    {
      const struct matched_function *function = *item;
      uint64_t weight = match_total (&function->weights);
      if (!weight || n++ >= MAX_TABLE_ROWS)
        continue;
      fputs ("<tr>", page->stream);
      write_share_cell (page, weight - function->weights.of[MATCH_LOST],
                        weight);
      write_name_cell (page, function->name, NULL, function->source,
                       function->line);
      fputs ("<td>", page->stream);
      html_text (page, function->status);
      for (int match = 0; match < N_MATCHES; match++)
        write_count_cell (page, function->weights.of[match]);
      putc ('\n', page->stream);
    }
  end_table (page, n);
}
