/* Adding up a profile's counts by source file and line.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/heat.h"

#include "common/profile/values.h"
#include "common/util/base.h"
#include "converter/report/follow.h"
#include "converter/report/weight.h"
#include "converter/util/display.h"

#define MAX_EDITS_NAMED 5

/* A branch that is missed less often is not worth a mention.  */
#define NOTABLE_MISS_PERCENT 2

/* The sums are kept as a profile, with a function for each file and a point
   for each line.  */
struct heat_builder
{
  const struct profile *profile;
  const char *function;
  struct heat *heat;
  struct follower *follower;
};

static void
add_executions (struct counts *to, uint64_t executions)
{
  to->of[EVIDENCE_BRANCH]
      = saturating_add (to->of[EVIDENCE_BRANCH], executions);
}

/* Return the number of the line AT of INSTANCE, which is now defined at line
   FIRST; or 0 if that is unknown.  */
static int32_t
line_number (const struct instance *instance, uint32_t first,
             struct position at)
{
  int64_t number = (int64_t)first + at.line;
  /* Code above the definition need not have moved with it.  */
  if (at.line < 0 && first != instance->id.line)
    return 0;
  /* The profile does not name a file that a body includes.  */
  if (number < 1 || number > INT32_MAX || at.line >= POSITION_BAND / 2)
    return 0;
  return (int32_t)number;
}

/* Add the lines of INSTANCE, which is now defined at line FIRST.  */
static void
add_lines (const struct heat_builder *builder, const struct instance *instance,
           uint32_t first)
{
  const struct profile *profile = builder->profile;
  struct instance *file = profile_function (
      &builder->heat->sums, &(struct identity){ .name = instance->id.source },
      0, 0);
  SCOPED (lines) lines;
  lines_init_with_calls (&lines, profile, instance, false);
  lines_cap_moved_code (&lines);
  ARRAY_FOR_EACH (line, lines.items)
    {
      int32_t number = line_number (instance, first, line->at);
      if (!number)
        continue;
      struct point *sum = instance_point (
          file, (struct position){ .line = number }, POINT_CODE);
      add_executions (&sum->counts, plain_executions (profile, line->count));
      sum->counts.margin = saturating_add (
          sum->counts.margin, plain_executions (profile, line->margin));
      ARRAY_FOR_EACH (target, line->targets)
        {
          struct counts *calls
              = &point_target (&builder->heat->sums, sum, target->name, NULL)
                     ->counts;
          add_executions (calls, plain_executions (profile, target->count));
          calls->margin |= target->is_guessed;
        }
    }
  ARRAY_FOR_EACH (item, instance->values)
    {
      struct position at
          = { line_number (instance, first, item->at), item->at.column, 0 };
      if (at.line && item->kind != VALUE_OUTCOME)
        add_executions (
            &instance_value (file, at, item->kind, item->value)->counts,
            profile_executions (profile, &item->counts));
    }
}

static char *
definition_key (const struct identity *id)
{
  return xasprintf ("%s:%" PRIu32, id->source, id->line);
}

uint32_t
heat_definition_line (const struct heat *heat, const struct identity *id)
{
  AUTO_FREE char *key = definition_key (id);
  return (uintptr_t)map_find_string (&heat->definition_lines, key);
}

static void
leave_out (const struct heat_builder *builder, const struct instance *instance)
{
  struct heat *heat = builder->heat;
  uint64_t weight = plain_executions (
      builder->profile,
      lines_total (builder->profile,
                   &(struct instance){ .points = instance->points }));
  if (!weight)
    return;
  heat->weight = saturating_add (heat->weight, weight);
  struct edited_function edited
      = { map_intern (&heat->sums.strings, instance->id.source),
          map_intern (&heat->sums.strings, instance->id.name) };
  arrput (heat->edited, edited);
}

static void
place_lines (const struct heat_builder *builder,
             const struct instance *instance)
{
  bool is_wanted
      = !builder->function
        || display_name_matches (instance->id.name, builder->function);
  uint32_t first = follow_instance (builder->follower, instance);
  if (!first && is_wanted)
    leave_out (builder, instance);
  if (!first)
    return;
  AUTO_FREE char *key = definition_key (&instance->id);
  *(uintptr_t *)map_slot_string (&builder->heat->definition_lines, key)
      = first;
  if (is_wanted)
    add_lines (builder, instance, first);
}

static int
compare_edits (const void *left, const void *right)
{
  const struct edited_function *a = left, *b = right;
  return a->path != b->path ? strcmp (a->path, b->path)
                            : strcmp (a->name, b->name);
}

char *
heat_describe_edits (const struct heat *heat, size_t *next)
{
  const struct edited_function *first = &heat->edited[*next];
  AUTO_FREE char *names = xstrdup ("");
  for (size_t n = 0; *next < arrlenu (heat->edited)
                     && heat->edited[*next].path == first->path;
       ++*next)
    {
      const struct edited_function *function = &heat->edited[*next];
      if (n && function->name == function[-1].name)
        continue;
      AUTO_FREE char *name = display_name (function->name, false);
      if (n++ <= MAX_EDITS_NAMED)
        names = reconcat (names, names, n > 1 ? ", " : "",
                          n > MAX_EDITS_NAMED ? "..." : name, NULL);
    }
  return xasprintf ("%s: has changed since the recording, so the counts of %s "
                    "are left out; name the recorded source with --source-dir",
                    first->path, names);
}

static void
add_instance (const struct heat_builder *builder,
              const struct instance *instance)
{
  if (instance->id.source && instance->id.line)
    place_lines (builder, instance);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    add_instance (builder, *inlined);
}

static int
compare_files (const void *left, const void *right)
{
  const struct heat_file *a = left, *b = right;
  return a->weight != b->weight ? COMPARE (b->weight, a->weight)
                                : strcmp (a->path, b->path);
}

static void
add_histogram (struct heat *heat, struct heat_file *file,
               struct value_histogram histogram)
{
  const struct value_count *last = histogram.end - 1;
  uint64_t total = value_histogram_total (&heat->sums, histogram);
  struct heat_value value = { last->at.line, last->kind, total, NULL };
  if (last->kind == VALUE_BRANCH || last->kind == VALUE_MOVE)
    value.count
        = last->value ? profile_executions (&heat->sums, &last->counts) : 0;
  if (percentage (value.count, total) < NOTABLE_MISS_PERCENT)
    return;
  AUTO_FREE char *text = value_histogram_describe (&heat->sums, histogram);
  value.text = map_intern (&heat->sums.strings, text);
  arrput (file->values, value);
}

static void
add_file (struct heat *heat, const struct instance *sums)
{
  struct heat_file file
      = { .path = sums->id.name, .weight = lines_total (&heat->sums, sums) };
  if (!file.weight)
    return;
  lines_init (&file.lines, &heat->sums, sums->points, false);
  ARRAY_FOR_EACH (line, file.lines.items)
    {
      ARRAY_SORT (line->targets, line_target_compare_counts);
      if (line->count > heat->max_count)
        heat->max_count = line->count;
    }
  for (struct value_histogram histogram = { 0 };
       instance_next_histogram (sums, &histogram);)
    add_histogram (heat, &file, histogram);
  heat->weight = saturating_add (heat->weight, file.weight);
  arrput (heat->files, file);
}

void
heat_init (struct heat *heat, const struct profile *profile,
           const char *function, const char *const *directories)
{
  *heat = (struct heat){ .sums.totals = { { .scale = 1 }, { .scale = 1 } } };
  SCOPED (follower) follower = { .directories = directories };
  const struct heat_builder builder = { profile, function, heat, &follower };
  ARRAY_FOR_EACH (instance, profile->functions)
    add_instance (&builder, *instance);
  ARRAY_FOR_EACH (sums, heat->sums.functions)
    add_file (heat, *sums);
  ARRAY_SORT (heat->files, compare_files);
  ARRAY_SORT (heat->edited, compare_edits);
}

void
heat_deinit (struct heat *heat)
{
  ARRAY_FOR_EACH (file, heat->files)
    {
      lines_deinit (&file->lines);
      arrfree (file->values);
    }
  arrfree (heat->files);
  arrfree (heat->edited);
  map_deinit (&heat->definition_lines);
  profile_deinit (&heat->sums);
}

unsigned
heat_level (const struct heat *heat, uint64_t count)
{
  unsigned level = N_HEAT_LEVELS - 1;
  for (uint64_t bar = heat->max_count / 10; level > 1 && count <= bar;
       bar /= 10)
    level--;
  return count ? level : 0;
}
