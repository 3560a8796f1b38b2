/* Source with its counts, on a terminal.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/report.h"

#include "common/util/base.h"
#include "converter/util/display.h"

#define MAX_TARGETS 4

#define STYLE_PLAIN ""
#define STYLE_BOLD "1"
#define STYLE_FAINT "2"

static const char *const heat_styles[N_HEAT_LEVELS]
    = { STYLE_FAINT, "36", "32", "33", "1;31" };

struct source_printer
{
  FILE *stream;
  bool color;
  const struct heat *heat;
  int count_width;
};

static void
set_style (const struct source_printer *printer, const char *style)
{
  if (printer->color)
    fprintf (printer->stream, "\033[%sm", style);
}

static void
print_targets (const struct source_printer *printer, const struct line *line)
{
  fprintf (printer->stream, "%*s |", printer->count_width + 7, "");
  set_style (printer, STYLE_FAINT);
  for (size_t i = 0; i < arrlenu (line->targets) && i < MAX_TARGETS; i++)
    {
      AUTO_FREE char *name = display_name (line->targets[i].name, false);
      fputs (i ? ", " : "     -> ", printer->stream);
      display_text (printer->stream, name);
      fprintf (printer->stream, " %" PRIu64 "%s", line->targets[i].count,
               line->targets[i].is_guessed ? " (guessed)" : "");
    }
  if (arrlen (line->targets) > MAX_TARGETS)
    fprintf (printer->stream, " and %td more",
             arrlen (line->targets) - MAX_TARGETS);
  set_style (printer, STYLE_PLAIN);
  putc ('\n', printer->stream);
}

static void
print_values (const struct source_printer *printer, const char *values)
{
  fprintf (printer->stream, "%*s |", printer->count_width + 7, "");
  set_style (printer, STYLE_FAINT);
  fprintf (printer->stream, "     %s", values);
  set_style (printer, STYLE_PLAIN);
  putc ('\n', printer->stream);
}

static void
print_row (const struct source_printer *printer, const struct excerpt_row *row)
{
  FILE *stream = printer->stream;
  if (row->after_gap)
    fprintf (stream, "%*s\n", printer->count_width + 7, "...");
  if (row->line)
    {
      set_style (printer,
                 heat_styles[heat_level (printer->heat, row->line->count)]);
      fprintf (stream, "%*" PRIu64, printer->count_width, row->line->count);
    }
  else
    fprintf (stream, "%*s", printer->count_width, "");
  fprintf (stream, "%c%6" PRId32 " |%s",
           row->line && row->line->margin ? '~' : ' ', row->number,
           *row->text ? " " : "");
  display_text (stream, row->text);
  if (row->line)
    set_style (printer, STYLE_PLAIN);
  putc ('\n', stream);
  if (row->line && row->line->targets)
    print_targets (printer, row->line);
  if (row->values)
    print_values (printer, row->values);
}

void
annotate_text (FILE *stream, const struct report *report, bool color)
{
  const struct heat *heat = &report->heat;
  const struct source_printer printer
      = { stream, color, heat,
          snprintf (NULL, 0, "%" PRIu64, heat->max_count) };
  ARRAY_FOR_EACH (file, heat->files)
    {
      SCOPED (excerpt) excerpt;
      excerpt_init (&excerpt, file, report->excerpts);
      if (file != heat->files)
        putc ('\n', stream);
      set_style (&printer, STYLE_BOLD);
      display_text (stream, file->path);
      fprintf (stream, ": %.2f%%", percentage (file->weight, heat->weight));
      set_style (&printer, STYLE_PLAIN);
      putc ('\n', stream);
      ARRAY_FOR_EACH (row, excerpt.rows)
        print_row (&printer, row);
    }
}
