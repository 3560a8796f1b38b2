/* Choosing the functions that a stock GCC is given, and their heads.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/projection.h"

#include "common/profile/lines.h"
#include "common/util/base.h"

/* A function whose counts go to the function NAME of the projection.  */
struct projected_part
{
  const char *name;
  const struct instance *instance;
  uint64_t weight;
};

struct projected_parts
{
  struct projection *projection;
  const struct profile *profile;
  struct projected_part *parts;
  struct map outlined; /* The functions that have sampled outlined bodies.  */
};

/* Before GCC 16, a body such as f._omp_fn.0 gets the profile of f, in which it
   seems never to run.  Without that profile both keep GCC's guesses.  */
static void
note_outlined (struct projected_parts *gatherer, const char *name)
{
  *map_slot (&gatherer->outlined, name, strcspn (name, ".")) = gatherer;
}

static void
add_part (struct projected_parts *gatherer, const struct instance *instance)
{
  struct projection *projection = gatherer->projection;
  const char *name = projection_name (projection, instance->id.name);
  struct projected_part part
      = { name, instance, lines_total (gatherer->profile, instance) };
  if (!name)
    {
      if (instance->compiler && part.weight)
        note_outlined (gatherer, instance->id.name);
      return;
    }
  /* Either variant of a constructor may be the one that has the body.  */
  if (instance->compiler)
    part.name = projection_variant (projection, name, '1');
  arrput (gatherer->parts, part);
  if (part.name != name)
    {
      part.name = projection_variant (projection, name, '2');
      arrput (gatherer->parts, part);
    }
}

/* Return the most that GCC 12 can take for the count of the first block of
   INSTANCE: that of its hottest line up to the first that branches.  */
static uint64_t
first_block_count (const struct profile *profile,
                   const struct instance *instance)
{
  int32_t last = INT32_MAX;
  ARRAY_FOR_EACH (point, instance->points)
    if (point->kind == POINT_TEST && point->at.line >= 0
        && point->at.line < last)
      last = point->at.line;
  SCOPED (lines) lines;
  lines_init_with_calls (&lines, profile, instance, false);
  uint64_t most = 0;
  ARRAY_FOR_EACH (line, lines.items)
    if (line->at.line >= 0 && line->at.line <= last && line->count > most)
      most = line->count;
  return most;
}

static void
project_part (const struct projected_parts *gatherer,
              const struct projected_part *part)
{
  const struct profile *profile = gatherer->profile;
  struct projection *projection = gatherer->projection;
  const struct instance *from = part->instance;
  struct instance *to = profile_function (
      &projection->profile, &(struct identity){ .name = part->name }, 0, 0);
  uint64_t head = profile_plain_count (profile, &from->entry);
  /* GCC 12 scales a function down until its first block has the head count,
     which would make a hot loop in main cold.  */
  if (from->compiler && projection->gcc_major <= 12 && head < STOCK_HOT_COUNT)
    head = saturating_add (head, first_block_count (profile, from));
  counts_add (&to->entry, &(struct counts){ .of[EVIDENCE_BRANCH] = head });
  function_note_run (to, from->first_run);
  projection_add_body (projection, profile, from, to);
}

static int
compare_definitions (const struct projected_part *a,
                     const struct projected_part *b)
{
  const struct identity *x = &a->instance->id, *y = &b->instance->id;
  int order = strcmp (x->source ? lbasename (x->source) : "",
                      y->source ? lbasename (y->source) : "");
  return order ? order : COMPARE (x->line, y->line);
}

static int
compare_parts (const void *left, const void *right)
{
  const struct projected_part *a = left, *b = right;
  int order = strcmp (a->name, b->name);
  return order ? order : compare_definitions (a, b);
}

/* Project the parts from FIRST up to END, which have one name.  GCC has one
   record for it, so of several definitions only the hottest is kept.  A part
   that does not say where it is defined goes with that one.  */
static void
project_namesakes (const struct projected_parts *gatherer,
                   const struct projected_part *first,
                   const struct projected_part *end)
{
  const struct projected_part *hottest = &end[-1];
  uint64_t most = 0, weight = 0;
  for (const struct projected_part *part = first; part < end; part++)
    {
      if (part > first && compare_definitions (part - 1, part) != 0)
        weight = 0;
      weight = saturating_add (weight, part->weight);
      if (part->instance->id.source && weight > most)
        {
          hottest = part;
          most = weight;
        }
    }
  for (const struct projected_part *part = first; part < end; part++)
    if (!part->instance->id.source || compare_definitions (part, hottest) == 0)
      project_part (gatherer, part);
}

void
projection_init (struct projection *projection, const struct profile *profile,
                 unsigned gcc_major)
{
  *projection
      = (struct projection){ .profile.totals[EVIDENCE_BRANCH].scale = 1,
                             .gcc_major = gcc_major };
  struct projected_parts gatherer
      = { .projection = projection, .profile = profile };
  ARRAY_FOR_EACH (function, profile->functions)
    if ((*function)->points || instance_was_sampled (profile, *function))
      add_part (&gatherer, *function);

  AUTO_ARRAY struct projected_part *parts = gatherer.parts;
  ARRAY_SORT (parts, compare_parts);
  for (size_t first = 0, end = 0; first < arrlenu (parts); first = end)
    {
      const char *name = parts[first].name;
      while (end < arrlenu (parts) && strcmp (parts[end].name, name) == 0)
        end++;
      if (!map_find_string (&gatherer.outlined, name))
        project_namesakes (&gatherer, parts + first, parts + end);
    }
  map_deinit (&gatherer.outlined);
  profile_sort (&projection->profile);
}

void
projection_deinit (struct projection *projection)
{
  profile_deinit (&projection->profile);
  map_deinit (&projection->files);
}
