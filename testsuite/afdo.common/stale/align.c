/* Tests of the aligner, on generated outlines and edits of them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/stale/align.h"
#include "testsuite/support/check.h"

#define N_SEEDS 100

static void
add_random_statement (struct outline *outline, int32_t line)
{
  struct location location
      = { line, 3 + 2 * random_below (4), .is_marker = true };
  arrput (outline->locations, location);
  for (uint64_t n = 1 + random_below (4); n > 0; n--)
    {
      AUTO_FREE char *callee = xasprintf ("f%" PRIu64, random_below (50));
      location
          = (struct location){ line, location.column + 1 + random_below (12),
                               .is_test = random_below (8) == 0,
                               .callees
                               = random_below (6) ? 0 : callee_bits (callee) };
      arrput (outline->locations, location);
    }
}

static void
random_outline (struct outline *outline, int n_statements)
{
  *outline = (struct outline){ 0 };
  int32_t line = 0;
  for (int i = 0; i < n_statements; i++)
    {
      line += 1 + (random_below (4) == 0);
      add_random_statement (outline, line);
    }
}

/* Copy FROM to *TO without a tenth of its statements and a quarter of its
   other locations, as an optimiser might.  */
static void
optimize (struct outline *to, const struct outline *from)
{
  *to = (struct outline){ 0 };
  bool is_dead = false;
  ARRAY_FOR_EACH (location, from->locations)
    {
      if (location->is_marker)
        is_dead = random_below (10) == 0;
      if (!is_dead && (location->is_marker || random_below (4) != 0))
        arrput (to->locations, *location);
    }
}

/* An edited outline, and the location that each of its own came from, or null.
 */
struct edited
{
  struct outline outline;
  const struct location **origins;
};

/* Insert lines and statements in FROM, and indent and delete others.  */
static void
edited_init (struct edited *edited, const struct outline *from)
{
  *edited = (struct edited){ 0 };
  int32_t shift = 1;
  enum
  {
    BLANKS,
    INSERT,
    INDENT,
    DELETE
  } edit
      = BLANKS;
  ARRAY_FOR_EACH (location, from->locations)
    {
      if (location->is_marker)
        {
          edit = random_below (25);
          if (edit == INSERT)
            add_random_statement (&edited->outline, location->line + shift++);
          shift += 3 * (edit == BLANKS) - (edit == DELETE);
        }
      while (arrlen (edited->origins) < arrlen (edited->outline.locations))
        arrput (edited->origins, NULL);
      if (edit == DELETE)
        continue;
      struct location moved = *location;
      moved.line += shift;
      moved.column += 4 * (edit == INDENT);
      arrput (edited->outline.locations, moved);
      arrput (edited->origins, location);
    }
}

static void
edited_deinit (struct edited *edited)
{
  outline_deinit (&edited->outline);
  arrfree (edited->origins);
}

/* Return the share of the locations of an edit of RECORDED that are traced to
   their origin, or to nothing if they are new.  */
static double
share_traced (const struct outline *recorded)
{
  SCOPED (edited) edited;
  edited_init (&edited, recorded);
  SCOPED (alignment) alignment;
  alignment_init (&alignment, recorded, &edited.outline);
  CHECK_EQ (alignment.change, CHANGE_EDITED);

  double n_right = 0;
  ARRAY_FOR_EACH (location, edited.outline.locations)
    {
      const struct location *origin
          = edited.origins[location - edited.outline.locations];
      struct position at = { location->line, location->column, 0 };
      n_right += align_position (&alignment, &at)
                     ? origin && at.line == origin->line
                           && at.column == origin->column
                     : !origin;
    }
  return n_right / (double)arrlenu (edited.origins);
}

TEST (optimization_is_not_taken_for_an_edit)
{
  for (int seed = 0; seed < N_SEEDS; seed++)
    {
      random_seed (seed);
      SCOPED (outline) source, recorded, present;
      random_outline (&source, 1 + seed);
      optimize (&recorded, &source);
      optimize (&present, &source);
      SCOPED (alignment) alignment;
      alignment_init (&alignment, &recorded, &present);
      CHECK_EQ (alignment.change, CHANGE_NONE);
    }
}

TEST (edits_are_traced)
{
  for (int seed = 0; seed < N_SEEDS; seed++)
    {
      random_seed (seed);
      SCOPED (outline) recorded;
      random_outline (&recorded, 40 + seed);
      CHECK_NEAR (share_traced (&recorded), 1, 0.06);
    }
}

TEST (a_huge_function_is_traced)
{
  SCOPED (outline) recorded;
  random_outline (&recorded, 10000);
  CHECK_NEAR (share_traced (&recorded), 1, 0.02);
}

TEST (an_unrelated_function_is_stale)
{
  for (int seed = 0; seed < N_SEEDS; seed++)
    {
      random_seed (seed);
      SCOPED (outline) one, other;
      random_outline (&one, 20 + seed);
      random_outline (&other, 20 + seed);
      SCOPED (alignment) alignment;
      alignment_init (&alignment, &one, &other);
      CHECK (alignment.staleness > 0.5);
      CHECK (outline_similarity (&one, &other, false) < 0.5);
      CHECK_NEAR (outline_similarity (&one, &one, false), 1, 1e-9);
    }
}

/* Copy FROM to *TO with other line breaks, and with WIDENING more columns
   between its locations.  */
static void
reformat (struct outline *to, const struct outline *from, uint32_t widening)
{
  *to = (struct outline){ 0 };
  int32_t line = 0;
  uint32_t column = 0;
  ARRAY_FOR_EACH (location, from->locations)
    {
      int32_t breaks = location->is_marker ? (int32_t)random_below (4) : 0;
      line += breaks;
      column = location->is_marker ? (breaks ? 0 : column) + 12
                                   : column + location->column
                                         - location[-1].column + widening;
      arrput (to->locations, *location);
      arrlast (to->locations).line = line;
      arrlast (to->locations).column = column;
    }
}

TEST (reformatting_leaves_no_staleness)
{
  for (int seed = 0; seed < N_SEEDS; seed++)
    {
      random_seed (seed);
      SCOPED (outline) recorded, present;
      random_outline (&recorded, 5 + seed);
      reformat (&present, &recorded, seed % 2);
      SCOPED (alignment) alignment;
      alignment_init (&alignment, &recorded, &present);
      CHECK_NEAR (alignment.staleness, 0, 0);
      ARRAY_FOR_EACH (location, present.locations)
        if (location->is_marker)
          {
            struct position at = { location->line, location->column, 0 };
            CHECK (align_position (&alignment, &at));
            CHECK_EQ (at.line,
                      recorded.locations[location - present.locations].line);
          }
    }
}

TEST (a_shift_of_regular_code_is_seen)
{
  SCOPED (outline) recorded = { 0 }, present = { 0 };
  for (int32_t line = 1; line <= 8; line++)
    {
      AUTO_FREE char *callee = xasprintf ("step%" PRId32, line);
      struct location location
          = { line, 3, .is_marker = true, .callees = callee_bits (callee) };
      arrput (recorded.locations, location);
      location.line++;
      arrput (present.locations, location);
    }
  SCOPED (alignment) alignment;
  alignment_init (&alignment, &recorded, &present);
  struct position at = { 5, 3, 0 };
  CHECK (align_position (&alignment, &at));
  CHECK_EQ (at.line, 4);
}

TEST (lines_at_the_limits_do_not_overflow)
{
  SCOPED (outline) recorded = { 0 }, present = { 0 };
  for (int32_t i = 0; i < 30; i++)
    {
      random_seed (i);
      add_random_statement (&recorded, INT32_MIN + i);
      random_seed (i);
      add_random_statement (&present, INT32_MAX - 29 + i);
    }
  SCOPED (alignment) alignment;
  alignment_init (&alignment, &recorded, &present);
  struct position at = { INT32_MAX - 29, present.locations[0].column, 0 };
  CHECK (align_position (&alignment, &at));
  CHECK_EQ (at.line, INT32_MIN);
}

TEST (an_empty_outline_is_unchanged)
{
  SCOPED (outline) some, none = { 0 };
  random_outline (&some, 10);
  SCOPED (alignment) gone, added;
  alignment_init (&gone, &some, &none);
  alignment_init (&added, &none, &some);
  CHECK_EQ (gone.change, CHANGE_NONE);
  CHECK_EQ (added.change, CHANGE_NONE);
  CHECK_NEAR (outline_similarity (&none, &some, true), 0, 0);
}
