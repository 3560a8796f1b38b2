/* Projecting names, lines and inlined calls for a stock GCC.

   A function that names no compiler came from another converter or from a
   text, and is written as it is.  The others are tailored to the defects of
   GCC's reader, which docs/file-format.md lists.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/projection.h"

#include "common/profile/lines.h"
#include "common/profile/name.h"
#include "common/util/base.h"

/* GCC 13 to 15 look a call up by a discriminator that they do not record.  */
#define MAX_CALL_DISCRIMINATOR 4

struct projector
{
  struct projection *projection;
  const struct profile *profile;
  uint32_t compiler;
};

/* Before GCC 16 a name ends at its first dot, which suits only nested
   functions.  */
const char *
projection_name (struct projection *projection, const char *name)
{
  if (projection->gcc_major >= FIRST_GCC_OF_VERSION_3 || !strchr (name, '.'))
    return name;
  AUTO_FREE char *key = name_lookup_key (name);
  return strchr (key, '.') ? NULL
                           : map_intern (&projection->profile.strings, key);
}

const char *
projection_variant (struct projection *projection, const char *name,
                    char variant)
{
  AUTO_FREE char *result = name_variant (name, variant);
  return result ? map_intern (&projection->profile.strings, result) : name;
}

/* GCC 16 loses the counts of a function whose file is wrong, and a name has
   only one.  So a name that comes from two files gets none.  */
static void
note_file (struct projection *projection, const char *name, const char *source)
{
  if (!source)
    return;
  const char **file
      = (const char **)map_slot_string (&projection->files, name);
  source = lbasename (source);
  *file = !*file || strcmp (*file, source) == 0 ? source : "";
}

const char *
projection_file (const struct projection *projection, const char *name)
{
  const char *file = map_find_string (&projection->files, name);
  return file && *file ? file : NULL;
}

/* GCC 12 ignores discriminators, and 13 and 16 each number them anew.  */
static bool
keeps_discriminators (const struct projector *projector)
{
  unsigned target = projector->projection->gcc_major;
  if (target <= 12 || !projector->compiler)
    return target > 12;
  return (projector->compiler > 12
          && (projector->compiler < FIRST_GCC_OF_VERSION_3)
                 == (target < FIRST_GCC_OF_VERSION_3));
}

static struct position
project_position (struct position at, bool with_discriminator)
{
  return (struct position){ .line = (int16_t)at.line,
                            .discriminator = with_discriminator
                                                 ? (uint16_t)at.discriminator
                                                 : 0 };
}

static void
add_count (struct counts *to, uint64_t count)
{
  counts_add (to, &(struct counts){ .of[EVIDENCE_BRANCH] = count });
}

static void
add_lines (const struct projector *projector, const struct instance *from,
           struct instance *to)
{
  struct projection *projection = projector->projection;
  bool discriminators = keeps_discriminators (projector);
  SCOPED (lines) lines;
  /* A call that is not inlined again needs a count of its own.  */
  if (projector->compiler)
    lines_init_with_calls (&lines, projector->profile, from, discriminators);
  else
    lines_init (&lines, projector->profile, from->points, discriminators);
  ARRAY_FOR_EACH (line, lines.items)
    {
      struct point *point
          = instance_point (to, project_position (line->at, true), POINT_CODE);
      add_count (&point->counts, line->count);
      ARRAY_FOR_EACH (target, line->targets)
        {
          const char *name = projection_name (projection, target->name);
          if (name)
            add_count (&point_target (&projection->profile, point, name, NULL)
                            ->counts,
                       target->count);
        }
    }
}

static struct instance *
find_inlined (struct projection *projection, struct instance *caller,
              struct position call, const char *name)
{
  return instance_inlined (&projection->profile, caller, call,
                           &(struct identity){ .name = name });
}

/* The early inliner of GCC 12 to 15 looks a call up by the variant that it
   calls and by its discriminator, but its counts are then looked up under NAME
   and without one.  So add hot stubs for the inliner to find.  */
static void
add_stubs (struct projection *projection, struct instance *caller,
           struct position call, const char *name)
{
  uint32_t last = projection->gcc_major > 12 ? MAX_CALL_DISCRIMINATOR : 0;
  for (const char *variant = "12"; *variant; variant++)
    {
      const char *callee = projection_variant (projection, name, *variant);
      for (call.discriminator = callee == name; call.discriminator <= last;
           call.discriminator++)
        {
          struct instance *stub
              = find_inlined (projection, caller, call, callee);
          if (!stub->points)
            add_count (
                &instance_point (stub, (struct position){ 0 }, POINT_CODE)
                     ->counts,
                STOCK_HOT_COUNT);
        }
    }
}

static void
add_body (const struct projector *projector, const struct instance *from,
          struct instance *to)
{
  struct projection *projection = projector->projection;
  bool needs_stubs = (projector->compiler
                      && projection->gcc_major < FIRST_GCC_OF_VERSION_3);
  note_file (projection, to->id.name, from->id.source);
  add_lines (projector, from, to);
  ARRAY_FOR_EACH (inlined, from->inlined)
    {
      const char *name = projection_name (projection, (*inlined)->id.name);
      if (!name)
        continue;
      if (projector->compiler)
        name = projection_variant (projection, name, needs_stubs ? '4' : '2');
      struct position call = project_position (
          (*inlined)->call, !needs_stubs && keeps_discriminators (projector));
      add_body (projector, *inlined,
                find_inlined (projection, to, call, name));
      if (needs_stubs && instance_was_sampled (projector->profile, *inlined))
        add_stubs (projection, to, call, name);
    }
}

void
projection_add_body (struct projection *projection,
                     const struct profile *profile,
                     const struct instance *from, struct instance *to)
{
  add_body (&(struct projector){ projection, profile, from->compiler }, from,
            to);
}
