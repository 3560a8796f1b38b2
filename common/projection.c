/* Projecting the model onto what a stock GCC can use.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/gcov.h"

#include "common/base.h"
#include "common/lines.h"

struct projector
{
  const struct profile *profile;
  struct profile *projection;
  unsigned gcc_major;
};

static struct counts
projected (uint64_t count)
{
  return (struct counts){ .of[EVIDENCE_BRANCH] = count };
}

static void
add_count (struct counts *to, uint64_t count)
{
  struct counts counts = projected (count);
  counts_add (to, &counts);
}

static struct position
project_position (struct position at)
{
  return (struct position){ (int16_t)at.line, 0, at.discriminator & 0xffff };
}

static void
project_instance (const struct projector *projector,
                  const struct instance *from, struct instance *to)
{
  SCOPED (lines) lines;
  lines_init (&lines, projector->profile, from->points,
              projector->gcc_major > 12);
  add_count (&to->entry,
             profile_plain_count (projector->profile, &from->entry));
  ARRAY_FOR_EACH (line, lines.items)
    {
      struct point *point
          = instance_point (to, project_position (line->at), POINT_CODE);
      add_count (&point->counts, line->count);
      ARRAY_FOR_EACH (target, line->targets)
        add_count (
            &point_target (projector->projection, point, target->name, NULL)
                 ->counts,
            target->count);
    }
  ARRAY_FOR_EACH (inlined, from->inlined)
    {
      struct identity id = { .name = (*inlined)->id.name };
      project_instance (projector, *inlined,
                        instance_inlined (projector->projection, to,
                                          project_position ((*inlined)->call),
                                          &id));
    }
}

void
profile_project (const struct profile *profile, unsigned gcc_major,
                 struct profile *projection)
{
  const struct projector projector = { profile, projection, gcc_major };
  projection->totals[EVIDENCE_BRANCH].scale = 1;
  ARRAY_FOR_EACH (function, profile->functions)
    if ((*function)->points || (*function)->inlined)
      {
        struct identity id = { .name = (*function)->id.name };
        project_instance (&projector, *function,
                          profile_function (projection, &id, 0, 0));
      }
  profile_sort (projection);
}
