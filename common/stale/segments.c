/* Cut outlines into segments, and compare those.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/stale/align-steps.h"

#include "common/util/base.h"
#include "common/util/params.h"

#include <sys/param.h>

/* GCC may run out of columns within a function.  Those before are then of no
   use, as the rest would look edited.  */
static bool
has_columns (const struct outline *outline)
{
  ptrdiff_t n = 0;
  ARRAY_FOR_EACH (location, outline->locations)
    n += location->column != 0;
  return n > params.min_column_share * (double)arrlen (outline->locations);
}

static bool
has_markers (const struct outline *outline)
{
  ARRAY_FOR_EACH (location, outline->locations)
    if (location->is_marker)
      return true;
  return false;
}

static void
extend_segment (struct segment *segment, const struct location *location,
                bool has_columns, enum layout layout)
{
  const struct location *first = segment->begin;
  segment->end = location + 1;
  segment->has_test |= location->is_test && has_columns;
  segment->callees |= location->callees;
  if (has_columns && layout != LAYOUT_LOST && location != first
      && location->line == first->line)
    segment->pattern |= UINT64_C (1)
                        << (location->column - first->column) % 64;
  segment->pattern_size = __builtin_popcountll (segment->pattern);
}

static struct segment *
split_into_segments (const struct versions *versions,
                     const struct outline *outline, enum layout layout)
{
  bool is_kept = layout == LAYOUT_KEPT;
  struct segment *segments = NULL;
  ARRAY_FOR_EACH (location, outline->locations)
    {
      bool is_statement = versions->has_markers && location->is_marker;
      if (!segments || is_statement
          || (is_kept && location->line != location[-1].line))
        {
          struct segment fresh = {
            .begin = location,
            .line = is_kept ? location->line : (int32_t)arrlen (segments),
            .column = is_kept && versions->has_columns ? location->column : 0,
            .is_statement = is_statement
          };
          arrput (segments, fresh);
        }
      extend_segment (&arrlast (segments), location, versions->has_columns,
                      layout);
    }
  return segments;
}

void
versions_init (struct versions *versions, const struct outline *recorded,
               const struct outline *present, enum layout layout)
{
  versions->has_columns = has_columns (recorded) && has_columns (present);
  versions->has_markers = versions->has_columns && has_markers (recorded)
                          && has_markers (present);
  versions->recorded = split_into_segments (versions, recorded, layout);
  versions->present = split_into_segments (versions, present, layout);
}

void
versions_deinit (struct versions *versions)
{
  arrfree (versions->recorded);
  arrfree (versions->present);
}

/* A few shared columns count one by one, and many by their share of all.  */
static int
pattern_similarity (const struct segment *a, const struct segment *b)
{
  if (!a->pattern || !b->pattern)
    return 0;
  if (!(a->pattern & b->pattern))
    return -params.pattern_penalty;
  int shared = __builtin_popcountll (a->pattern & b->pattern);
  return MIN (params.pattern_score * shared,
              params.full_pattern_score * shared
                  / MAX (a->pattern_size, b->pattern_size));
}

static int
callee_similarity (const struct segment *a, const struct segment *b)
{
  if (share_callee (a->callees, b->callees))
    return a->callees == ANY_CALLEE || b->callees == ANY_CALLEE
               ? params.indirect_callee_score
               : params.same_callee_score;
  if (a->callees && b->callees)
    return -params.other_callee_penalty;
  /* Profiles without columns leave out the calls that got no sample.  */
  return a->begin->column && b->begin->column && (a->callees || b->callees)
             ? -params.lone_call_penalty
             : 0;
}

int
segment_similarity (const struct segment *a, const struct segment *b)
{
  /* With nothing to go by, a pair is better than none.  */
  int score = 1 + pattern_similarity (a, b) + callee_similarity (a, b);
  if (a->column && a->column == b->column)
    score += params.same_column_score;
  if (a->has_test || b->has_test)
    score += a->has_test == b->has_test ? params.both_tests_score
                                        : -params.lone_test_penalty;
  return score;
}

double
self_similarity (const struct segment *segments)
{
  double score = 0;
  ARRAY_FOR_EACH (segment, segments)
    score += segment_similarity (segment, segment);
  return score;
}
