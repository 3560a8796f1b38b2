/* The icicle graph: functions side by side, with inlined calls below.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/html/html.h"

#include "common/util/base.h"
#include "converter/util/display.h"

/* A box narrower than this many percent of the page cannot be seen.  */
#define NARROWEST_BOX 0.1

/* Deeper than this, browsers stop nesting elements.  */
#define MAX_ROWS 200

struct box
{
  const struct instance *instance;
  uint64_t weight;
  size_t order;
};

static int
compare_boxes (const void *left, const void *right)
{
  const struct box *a = left, *b = right;
  return a->weight != b->weight ? COMPARE (b->weight, a->weight)
                                : COMPARE (a->order, b->order);
}

/* A warm hue that is the same wherever NAME appears.  */
static unsigned
hue_of (const char *name)
{
  return 4 + xcrc32 ((const unsigned char *)name, (int)strlen (name), 0) % 48;
}

static void
write_label (const struct page *page, const struct box *box,
             const struct instance *caller)
{
  const struct instance *instance = box->instance;
  fprintf (page->stream, "<a style='--hue:%u' title='",
           hue_of (instance->id.name));
  html_name (page, instance->id.name, true);
  fprintf (page->stream, ": %.2f%%",
           percentage (box->weight, page->report->ranking.weight));
  if (caller && caller->id.line)
    fprintf (page->stream, ", %s at line %" PRId64,
             instance->kind == INSTANCE_INLINED ? "inlined" : "called",
             (int64_t)caller->id.line + instance->call.line);
  putc ('\'', page->stream);
  html_link_to_function (page, function_index_find (&page->report->index,
                                                    instance->id.name,
                                                    instance->id.source));
  putc ('>', page->stream);
  html_name (page, instance->id.name, false);
  fputs ("</a>", page->stream);
}

/* Write a row for INSTANCES, which belong to CALLER and share WIDTH.  */
static void
write_row (const struct page *page, struct instance *const *instances,
           const struct instance *caller, uint64_t width, unsigned depth)
{
  const struct ranking *ranking = &page->report->ranking;
  AUTO_ARRAY struct box *boxes = NULL;
  ARRAY_FOR_EACH (instance, instances)
    {
      struct box box
          = { *instance, instance_weight (ranking->profile, *instance),
              instance - instances };
      if (percentage (box.weight, ranking->weight) >= NARROWEST_BOX)
        arrput (boxes, box);
    }
  if (!boxes || depth == MAX_ROWS)
    return;
  ARRAY_SORT (boxes, compare_boxes);

  fprintf (page->stream, "<div class=%s>", caller ? "callees" : "icicle");
  ARRAY_FOR_EACH (box, boxes)
    {
      fprintf (page->stream, "<div style='width:%.3f%%'>",
               percentage (box->weight, width));
      write_label (page, box, caller);
      write_row (page, box->instance->inlined, box->instance, box->weight,
                 depth + 1);
      fputs ("</div>\n", page->stream);
    }
  fputs ("</div>", page->stream);
}

void
html_icicle (const struct page *page)
{
  const struct ranking *ranking = &page->report->ranking;
  fputs ("<p class=note>Each function is as wide as its weight.  Below it are "
         "the calls that were inlined into it",
         page->stream);
  fputs (ranking->contexts.items ? ", and its calling contexts.</p>\n"
                                 : ".</p>\n",
         page->stream);
  write_row (page, ranking->whole->functions, NULL, ranking->weight, 0);
}
