/* Adding up a profile's counts by source file and line.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/heat.h"

#include "common/base.h"
#include "converter/report/display.h"
#include "converter/report/ranking.h"

/* The sums are kept as a profile, with a function for each file and a point
   for each line.  */
struct gatherer
{
  const struct profile *profile;
  const char *function;
  struct profile *files;
};

static void
add_executions (struct counts *to, uint64_t executions)
{
  to->of[EVIDENCE_BRANCH]
      = saturating_add (to->of[EVIDENCE_BRANCH], executions);
}

static void
add_lines (const struct gatherer *gatherer, const struct instance *instance)
{
  const struct profile *profile = gatherer->profile;
  struct instance *file = profile_function (
      gatherer->files, &(struct identity){ .name = instance->id.source }, 0,
      0);
  SCOPED (lines) lines;
  lines_init_with_calls (&lines, profile, instance, false);
  ARRAY_FOR_EACH (line, lines.items)
    {
      int64_t number = (int64_t)instance->id.line + line->at.line;
      /* The profile does not name a file that a body includes.  */
      if (number < 1 || number > INT32_MAX
          || line->at.line >= POSITION_BAND / 2)
        continue;
      struct point *sum = instance_point (
          file, (struct position){ .line = (int32_t)number }, POINT_CODE);
      add_executions (&sum->counts, plain_executions (profile, line->count));
      ARRAY_FOR_EACH (target, line->targets)
        add_executions (
            &point_target (gatherer->files, sum, target->name, NULL)->counts,
            plain_executions (profile, target->count));
    }
}

static void
add_instance (const struct gatherer *gatherer, const struct instance *instance)
{
  if (instance->id.source && instance->id.line
      && (!gatherer->function
          || display_name_matches (instance->id.name, gatherer->function)))
    add_lines (gatherer, instance);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    add_instance (gatherer, *inlined);
}

static int
compare_files (const void *left, const void *right)
{
  const struct heat_file *a = left, *b = right;
  return a->weight != b->weight ? COMPARE (b->weight, a->weight)
                                : strcmp (a->path, b->path);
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
  heat->weight = saturating_add (heat->weight, file.weight);
  arrput (heat->files, file);
}

void
heat_init (struct heat *heat, const struct profile *profile,
           const char *function)
{
  *heat = (struct heat){ .sums.totals[EVIDENCE_BRANCH].scale = 1 };
  const struct gatherer gatherer = { profile, function, &heat->sums };
  ARRAY_FOR_EACH (instance, profile->functions)
    add_instance (&gatherer, *instance);
  ARRAY_FOR_EACH (sums, heat->sums.functions)
    add_file (heat, *sums);
  ARRAY_SORT (heat->files, compare_files);
}

void
heat_deinit (struct heat *heat)
{
  ARRAY_FOR_EACH (file, heat->files)
    lines_deinit (&file->lines);
  arrfree (heat->files);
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
