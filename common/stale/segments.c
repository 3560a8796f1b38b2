/* Cut outlines into passages, and compare those.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/stale/passages.h"

#include "common/util/base.h"

#include <sys/param.h>

static bool
has_columns (const struct outline *outline)
{
  ARRAY_FOR_EACH (spot, outline->spots)
    if (spot->column != 0)
      return true;
  return false;
}

static bool
has_markers (const struct outline *outline)
{
  ARRAY_FOR_EACH (spot, outline->spots)
    if (spot->is_marker)
      return true;
  return false;
}

static void
extend_passage (struct passage *passage, const struct spot *spot,
                bool has_columns, enum layout layout)
{
  const struct spot *first = passage->begin;
  passage->end = spot + 1;
  passage->has_test |= spot->is_test && has_columns;
  passage->callees |= spot->callees;
  if (has_columns && layout != LAYOUT_LOST && spot != first
      && spot->line == first->line)
    passage->pattern |= UINT64_C (1) << (spot->column - first->column) % 64;
  passage->pattern_size = __builtin_popcountll (passage->pattern);
}

static struct passage *
split_into_passages (const struct versions *versions,
                     const struct outline *outline, enum layout layout)
{
  bool is_kept = layout == LAYOUT_KEPT;
  struct passage *passages = NULL;
  ARRAY_FOR_EACH (spot, outline->spots)
    {
      bool is_statement = versions->has_markers && spot->is_marker;
      if (!passages || is_statement
          || (is_kept && spot->line != spot[-1].line))
        {
          struct passage fresh
              = { .begin = spot,
                  .line = is_kept ? spot->line : (int32_t)arrlen (passages),
                  .column
                  = is_kept && versions->has_columns ? spot->column : 0,
                  .is_statement = is_statement };
          arrput (passages, fresh);
        }
      extend_passage (&arrlast (passages), spot, versions->has_columns,
                      layout);
    }
  return passages;
}

void
versions_init (struct versions *versions, const struct outline *recorded,
               const struct outline *present, enum layout layout)
{
  versions->has_columns = has_columns (recorded) && has_columns (present);
  versions->has_markers = versions->has_columns && has_markers (recorded)
                          && has_markers (present);
  versions->recorded = split_into_passages (versions, recorded, layout);
  versions->present = split_into_passages (versions, present, layout);
}

void
versions_deinit (struct versions *versions)
{
  arrfree (versions->recorded);
  arrfree (versions->present);
}

static int
pattern_similarity (const struct passage *a, const struct passage *b)
{
  if (!a->pattern || !b->pattern)
    return 0;
  if (!(a->pattern & b->pattern))
    return -1;
  int shared = __builtin_popcountll (a->pattern & b->pattern);
  return MIN (2 * shared, 8 * shared / MAX (a->pattern_size, b->pattern_size));
}

static int
callee_similarity (const struct passage *a, const struct passage *b)
{
  if (share_callee (a->callees, b->callees))
    return a->callees == ANY_CALLEE || b->callees == ANY_CALLEE ? 4 : 6;
  if (a->callees && b->callees)
    return -2;
  /* Profiles without columns leave out the calls that got no sample.  */
  return a->begin->column && b->begin->column && (a->callees || b->callees)
             ? -1
             : 0;
}

int
passage_similarity (const struct passage *a, const struct passage *b)
{
  int score = 1 + pattern_similarity (a, b) + callee_similarity (a, b);
  if (a->column && a->column == b->column)
    score += 2;
  if (a->has_test || b->has_test)
    score += a->has_test == b->has_test ? 2 : -1;
  return score;
}

double
substance (const struct passage *passages)
{
  double score = 0;
  ARRAY_FOR_EACH (passage, passages)
    score += passage_similarity (passage, passage);
  return score;
}
