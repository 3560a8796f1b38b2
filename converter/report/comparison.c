/* How far two profiles agree.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/comparison.h"

#include "common/format/profile-file.h"
#include "common/profile/contexts.h"
#include "common/profile/lines.h"
#include "common/util/base.h"
#include "converter/report/ranking.h"

#include <math.h>

/* The weight that one side gives to a function, or to one of its lines.  */
struct compared_part
{
  const char *name;
  int32_t line;
  int side;
  uint64_t weight;
};

static void
add_lines (struct compared_part **parts, const struct profile *profile,
           int side, const struct instance *instance)
{
  SCOPED (lines) lines;
  lines_init (&lines, profile, instance->points, false);
  ARRAY_FOR_EACH (line, lines.items)
    arrput (*parts, ((struct compared_part){
                        instance->id.name, line->at.line, side,
                        plain_executions (profile, line->count) }));
  ARRAY_FOR_EACH (inlined, instance->inlined)
    add_lines (parts, profile, side, *inlined);
}

static int
compare_parts (const void *left, const void *right)
{
  const struct compared_part *a = left, *b = right;
  int order = strcmp (a->name, b->name);
  return order ? order : COMPARE (a->line, b->line);
}

/* Return an array with the two sides of each of PARTS that has weight, and
   set *OVERLAP.  */
static struct compared_function *
pair_up (struct compared_part *parts, double *overlap)
{
  ARRAY_SORT (parts, compare_parts);
  struct compared_function *pairs = NULL;
  const struct compared_part *last = NULL;
  ARRAY_FOR_EACH (part, parts)
    if (part->weight)
      {
        if (!last || compare_parts (last, part) != 0)
          arrput (pairs, ((struct compared_function){ .name = part->name,
                                                      .line = part->line }));
        uint64_t *sum = &arrlast (pairs).weight[part->side];
        *sum = saturating_add (*sum, part->weight);
        last = part;
      }

  double totals[2] = { 0, 0 };
  ARRAY_FOR_EACH (pair, pairs)
    for (int side = 0; side < 2; side++)
      totals[side] += (double)pair->weight[side];
  *overlap = 0;
  ARRAY_FOR_EACH (pair, pairs)
    {
      for (int side = 0; side < 2; side++)
        pair->share[side]
            = (double)pair->weight[side] / fmax (totals[side], 1);
      *overlap += fmin (pair->share[0], pair->share[1]);
    }
  return pairs;
}

static bool
has_called_contexts (const struct profile *profile)
{
  ARRAY_FOR_EACH (function, profile->functions)
    if (instance_has_context (*function, INSTANCE_CALLED))
      return true;
  return false;
}

static double
overlap_by_context (const struct profile *profiles)
{
  /* A gcov file has only the chosen ones.  */
  bool are_alike = has_called_contexts (&profiles[0])
                   && has_called_contexts (&profiles[1]);
  struct profile copies[2] = { 0 };
  struct context_list lists[2];
  AUTO_ARRAY struct compared_part *parts = NULL;
  for (int side = 0; side < 2; side++)
    {
      const struct profile *profile = &profiles[side];
      if (!are_alike)
        profile = profile_with_chosen_contexts (profile, &copies[side]);
      context_list_init (&lists[side], profile, true);
      ARRAY_FOR_EACH (context, lists[side].items)
        arrput (parts, ((struct compared_part){ context->path, 0, side,
                                                context->weight }));
    }
  double overlap;
  struct compared_function *pairs = pair_up (parts, &overlap);
  arrfree (pairs);
  for (int side = 0; side < 2; side++)
    {
      context_list_deinit (&lists[side]);
      profile_deinit (&copies[side]);
    }
  return overlap;
}

struct error *
comparison_init (struct comparison *comparison, const char *const *paths)
{
  *comparison = (struct comparison){ 0 };
  AUTO_ARRAY struct compared_part *functions = NULL;
  AUTO_ARRAY struct compared_part *lines = NULL;
  for (int side = 0; side < 2; side++)
    {
      struct error *err
          = profile_read (paths[side], &comparison->profiles[side]);
      if (err)
        return err;
      warn_if_weightless (paths[side], &comparison->profiles[side]);
      const struct profile *profile = profile_without_contexts (
          &comparison->profiles[side], &comparison->context_free[side]);
      ARRAY_FOR_EACH (function, profile->functions)
        {
          struct compared_part whole
              = { (*function)->id.name, 0, side,
                  instance_weight (profile, *function) };
          arrput (functions, whole);
          add_lines (&lines, profile, side, *function);
        }
    }
  comparison->functions = pair_up (functions, &comparison->function_overlap);
  comparison->lines = pair_up (lines, &comparison->line_overlap);
  comparison->has_contexts = comparison->profiles[0].has_contexts
                             && comparison->profiles[1].has_contexts;
  if (comparison->has_contexts)
    comparison->context_overlap = overlap_by_context (comparison->profiles);
  return NULL;
}

void
comparison_deinit (struct comparison *comparison)
{
  arrfree (comparison->functions);
  arrfree (comparison->lines);
  for (int side = 0; side < 2; side++)
    {
      profile_deinit (&comparison->profiles[side]);
      profile_deinit (&comparison->context_free[side]);
    }
}
