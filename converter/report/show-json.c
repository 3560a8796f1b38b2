/* What a profile holds, as JSON.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/show.h"

#include "common/format/profile-file.h"
#include "common/format/text.h"
#include "common/profile/lines.h"
#include "common/profile/provenance.h"
#include "common/profile/values.h"
#include "common/util/base.h"
#include "converter/util/display.h"

static json_t *
evidence_object (const struct profile *profile)
{
  json_t *object = json_object ();
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    {
      const struct evidence_total *total = &profile->totals[kind];
      if (total->scale)
        json_object_set_new (
            object, evidence_names[kind],
            json_pack ("{so so so}", "samples",
                       json_from_count (total->samples), "events",
                       json_from_count (total->events), "scale",
                       json_from_count (total->scale)));
    }
  return object;
}

static json_t *
origin_array (const struct profile *profile)
{
  json_t *origins = json_array ();
  ARRAY_FOR_EACH (origin, profile->origins)
    json_array_append_new (
        origins, json_pack ("{so so so so so}", "binary",
                            json_from_text (origin->binary), "build_id",
                            json_from_text (origin->build_id), "method",
                            json_from_text (origin->method), "label",
                            json_from_text (origin->label), "samples",
                            json_from_count (origin->samples)));
  return origins;
}

static json_t *
function_object (const char *name, const char *unit, uint64_t weight,
                 uint64_t entry)
{
  AUTO_FREE char *shown = display_name (name, true);
  return json_pack ("{so so so so so}", "name", json_from_text (name),
                    "demangled", json_from_text (shown), "unit",
                    json_from_text (unit), "weight", json_from_count (weight),
                    "entry", json_from_count (entry));
}

static json_t *
context_array (const struct context_list *list, size_t top)
{
  json_t *contexts = json_array ();
  for (size_t i = 0; i < arrlenu (list->items) && i < top; i++)
    {
      const struct listed_context *context = &list->items[i];
      json_array_append_new (
          contexts,
          json_pack ("{so ss so so}", "path", json_from_text (context->path),
                     "context", instance_kind_names[context->instance->kind],
                     "weight", json_from_count (context->weight), "entry",
                     json_from_count (context->entry)));
    }
  return contexts;
}

void
show_overview_json (FILE *stream, const struct ranking *ranking, size_t top)
{
  json_t *functions = json_array ();
  for (size_t i = 0; i < ranking->n_sampled && i < top; i++)
    {
      const struct ranked_function *function = &ranking->functions[i];
      json_array_append_new (
          functions, function_object (function->name, function->unit,
                                      function->weight, function->entry));
    }
  struct profile_summary summary;
  profile_summarize (ranking->profile, &summary);
  size_t n_unsampled = arrlenu (ranking->functions) - ranking->n_sampled;
  json_print (
      stream,
      json_pack (
          "{so so so so so so so so so so so*}", "id",
          json_sprintf ("%" PRI_PROFILE_ID, profile_id (ranking->whole)),
          "origins", origin_array (ranking->whole), "evidence",
          evidence_object (ranking->profile), "weight",
          json_from_count (ranking->weight), "max_count",
          json_from_count (summary.max_count), "count_at_99",
          json_from_count (summary.count_at_99), "count_at_99_9",
          json_from_count (summary.count_at_99_9), "sampled",
          json_from_count (ranking->n_sampled), "unsampled",
          json_from_count (n_unsampled), "functions", functions, "contexts",
          ranking->contexts.items ? context_array (&ranking->contexts, top)
                                  : NULL));
}

static json_t *
position_object (struct position at)
{
  return json_pack ("{si so so}", "offset", at.line, "column",
                    json_from_count (at.column), "discriminator",
                    json_from_count (at.discriminator));
}

static json_t *
line_object (const struct profile *profile, const struct line *line)
{
  json_t *targets = json_array ();
  ARRAY_FOR_EACH (target, line->targets)
    json_array_append_new (
        targets,
        json_pack ("{so so so*}", "name", json_from_text (target->name),
                   "count",
                   json_from_count (plain_executions (profile, target->count)),
                   "guessed", target->is_guessed ? json_true () : NULL));
  return json_pack (
      "{si so so so* so}", "offset", line->at.line, "discriminator",
      json_from_count (line->at.discriminator), "count",
      json_from_count (plain_executions (profile, line->count)), "margin",
      line->margin ? json_from_count (plain_executions (profile, line->margin))
                   : NULL,
      "targets", targets);
}

static json_t *
value_object (const struct profile *profile, const struct value_count *value)
{
  AUTO_FREE char *name = value_class_name (value->kind, value->value);
  return json_pack (
      "{so ss ss so}", "at", position_object (value->at), "kind",
      value_kind_names[value->kind], "class", name, "count",
      json_from_count (profile_executions (profile, &value->counts)));
}

static json_t *
tree_object (const struct profile *profile, const struct instance *instance)
{
  json_t *counted = json_array (), *calls = json_array ();
  SCOPED (lines) lines;
  lines_init (&lines, profile, instance->points, true);
  ARRAY_FOR_EACH (line, lines.items)
    json_array_append_new (counted, line_object (profile, line));
  ARRAY_FOR_EACH (inlined, instance->inlined)
    {
      json_t *call = tree_object (profile, *inlined);
      json_object_set_new (call, "call", position_object ((*inlined)->call));
      if ((*inlined)->kind != INSTANCE_INLINED)
        json_object_set_new (
            call, "context",
            json_string (instance_kind_names[(*inlined)->kind]));
      json_array_append_new (calls, call);
    }

  json_t *tree
      = function_object (instance->id.name, instance->id.unit,
                         instance_weight (profile, instance),
                         profile_executions (profile, &instance->entry));
  json_object_update_new (
      tree, json_pack ("{so so so so}", "source",
                       json_from_text (instance->id.source), "line",
                       json_from_count (instance->id.line), "lines", counted,
                       "inlined", calls));
  if (instance->values)
    {
      json_t *values = json_array ();
      ARRAY_FOR_EACH (value, instance->values)
        json_array_append_new (values, value_object (profile, value));
      json_object_set_new (tree, "values", values);
    }
  return tree;
}

void
show_trees_json (FILE *stream, const struct profile *profile,
                 const struct instance *const *functions)
{
  json_t *trees = json_array ();
  ARRAY_FOR_EACH (function, functions)
    json_array_append_new (trees, tree_object (profile, *function));
  json_print (stream, json_pack ("{so}", "functions", trees));
}
