/* The JSON file that "afdo check" and "afdo report" read.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/summary-file.h"

#include "common/util/json.h"

void
summary_file_add_decision (struct summary_file *file,
                           const struct listed_decision *decision)
{
  if (!file->decisions)
    file->decisions = json_array ();
  json_array_append_new (
      file->decisions,
      json_pack ("{so so so si ss so so}", "function",
                 json_from_text (decision->function), "function_source",
                 json_from_text (decision->function_source), "source",
                 json_from_text (decision->source), "line", decision->line,
                 "topic", decision->topic, "text",
                 json_from_text (decision->text), "count",
                 json_from_count (decision->count)));
}

void
summary_file_write (struct summary_file *file, FILE *stream)
{
  json_auto_t *summary = file->matching
                             ? file->matching
                             : json_pack ("{si sb}", "version", 1, "link", 1);
  json_object_set_new (summary, "decisions",
                       file->decisions ? file->decisions : json_array ());
  *file = (struct summary_file){ 0 };
  json_dumpf (summary, stream, JSON_INDENT (1));
  fputc ('\n', stream);
}
