/* A report as text.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/report.h"

#include "common/profile/provenance.h"
#include "common/util/base.h"
#include "converter/report/machine-code.h"
#include "converter/report/show.h"
#include "converter/util/display.h"

void
report_deinit (struct report *report)
{
  ARRAY_FOR_EACH (counts, report->counts)
    block_counts_deinit (*counts);
  ARRAY_FREE_ALL (report->counts);
  prospects_deinit (&report->prospects);
  time_use_deinit (&report->time);
  comparison_deinit (&report->comparison);
  matching_deinit (&report->matching);
  function_index_deinit (&report->index);
  heat_deinit (&report->heat);
  ranking_deinit (&report->ranking);
  profile_deinit (&report->profile);
}

char *
function_summary (const struct report *report,
                  const struct known_function *function)
{
  AUTO_FREE char *time
      = report->time.total > 0
            ? xasprintf ("%.2f%% of the %s, ",
                         time_use_percentage (&report->time, function->time),
                         report->time.is_not_time ? "samples" : "time")
            : xstrdup ("");
  if (function->foreign)
    return concat (time, "not rebuilt", NULL);
  if (!function->weight && !function->entries && function->time <= 0)
    return xstrdup ("no samples out of line");
  return xasprintf ("%s%.2f%% of the weight, %" PRIu64 " entries", time,
                    percentage (function->weight, report->ranking.weight),
                    function->entries);
}

/* Print TABLES, and free them.  */
static void
print_tables (FILE *stream, struct table *tables)
{
  ARRAY_FOR_EACH (table, tables)
    table_print (stream, table);
  tables_free (tables);
}

void
report_print (FILE *stream, const struct report *report, size_t top)
{
  AUTO_FREE char *evidence = describe_evidence (&report->profile);
  display_text (stream, report->title);
  fprintf (stream, ": profile %" PRI_PROFILE_ID ", from %s\n",
           profile_id (&report->profile), evidence);
  print_tables (stream, report_tables (report, top, top));
}

static void
print_machine_code (FILE *stream, const struct report *report,
                    const struct known_function *function)
{
  SCOPED (machine_code) code;
  machine_code_init (&code, function, &report->time);
  if (code.lines)
    fputs ("\nMachine code, as recorded\n" MACHINE_CODE_HEADING "\n", stream);
  ARRAY_FOR_EACH (line, code.lines)
    fprintf (stream, "%s\n", line->text);
}

void
report_print_functions (FILE *stream, const struct report *report,
                        const struct known_function *const *functions,
                        size_t top, bool color)
{
  ARRAY_FOR_EACH (function, functions)
    {
      AUTO_FREE char *summary = function_summary (report, *function);
      if (function != functions)
        putc ('\n', stream);
      display_function (stream, (*function)->name, (*function)->unit);
      fprintf (stream, ": %s\n", summary);
      print_tables (stream, function_tables (report, *function, top));
      print_machine_code (stream, report, *function);
    }
  if (report->heat.files)
    {
      putc ('\n', stream);
      annotate_text (stream, report, color);
    }
}
