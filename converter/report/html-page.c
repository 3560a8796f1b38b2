/* The web page as a whole, and its tables.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/html.h"

#include "common/base.h"
#include "common/error.h"
#include "converter/output.h"
#include "converter/report/display.h"
#include "converter/report/show.h"

#include <errno.h>
#include <sys/stat.h>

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

static void
write_functions (const struct page *page)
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

static void
write_contexts (const struct page *page)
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

static void
write_calls (const struct page *page)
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

static void
write_matching (const struct page *page)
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

static void
write_head (const struct page *page)
{
  const struct ranking *ranking = page->annotation->ranking;
  fputs ("<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
         "<meta http-equiv=Content-Security-Policy\n"
         "  content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
         "<meta name=viewport content='width=device-width'>\n<title>",
         page->stream);
  html_text (page, page->annotation->title);
  fputs ("</title>\n", page->stream);
  html_style (page);
  fputs ("<h1>", page->stream);
  html_text (page, page->annotation->title);
  AUTO_FREE char *evidence = describe_evidence (ranking->profile);
  fprintf (page->stream,
           "</h1>\n<p class=note>From %s.  Functions with samples: %zu of "
           "%zu.  Counts are estimates of real executions.</p>\n",
           evidence, ranking->n_sampled, arrlenu (ranking->functions));
}

static void
write_page (const struct page *page)
{
  const struct
  {
    const char *id, *title;
    void (*write) (const struct page *);
  } sections[] = {
    { "contexts", "Inline contexts", html_icicle },
    { "functions", "Hottest functions", write_functions },
    { "callers", "Calling contexts",
      page->annotation->ranking->contexts.items ? write_contexts : NULL },
    { "matching", "What matched",
      page->annotation->matching->n_units ? write_matching : NULL },
    { "calls", "Call targets", write_calls },
    { "source", "Source", html_sources },
  };
  write_head (page);
  fputs ("<nav>\n", page->stream);
  for (size_t i = 0; i < ARRAY_SIZE (sections); i++)
    if (sections[i].write)
      fprintf (page->stream, "<a href='#%s'>%s</a>\n", sections[i].id,
               sections[i].title);
  fputs ("</nav>\n", page->stream);
  for (size_t i = 0; i < ARRAY_SIZE (sections); i++)
    if (sections[i].write)
      {
        fprintf (page->stream, "<h2 id=%s>%s</h2>\n", sections[i].id,
                 sections[i].title);
        sections[i].write (page);
      }
  fputs ("</html>\n", page->stream);
}

struct error *
annotate_html (const char *directory, const struct annotation *annotation)
{
  if (mkdir (directory, ACCESSPERMS) != 0 && errno != EEXIST)
    return error_from_errno (directory, "create the directory");
  AUTO_FREE char *path = concat (directory, "/index.html", NULL);
  SCOPED (output) output;
  struct error *err = output_init (&output, path);
  if (err)
    return err;

  struct page page = { .stream = output.stream, .annotation = annotation };
  ARRAY_FOR_EACH (file, annotation->heat->files)
    *map_slot_string (&page.files, file->path) = file;
  write_page (&page);
  map_deinit (&page.files);
  return output_commit (&output);
}
