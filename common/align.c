/* Align two outlines: first their statements, then the spots within each.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/align.h"

#include "common/align-chain.h"
#include "common/base.h"

#include <sys/param.h>

/* Similarities that do not speak against a pair, and that vouch for it.  */
#define FAIR_SIMILARITY 3
#define SURE_SIMILARITY 5

/* Where this much fits in place, a slight clash is not worth a search.  */
#define LARGE_SCORE 100
#define SLIGHT_CLASH 2

/* Moves must explain MIN_GAIN more than leaving all in place does.  If most
   does fit in place, they must explain SURE_GAIN more.  */
#define MIN_GAIN 2
#define SURE_GAIN 6

/* An outline with less to it than this could be that of any function.  */
#define MIN_SUBSTANCE 20

/* The shares in common at which doubt begins, and is complete.  Optimisation
   alone can take a third.  */
#define TRUSTED_SHARE 0.6
#define HOPELESS_SHARE 0.2
/* This much shows an edit even if nothing has moved.  */
#define SURE_DOUBT 0.6

/* How many recorded spots of a passage are tried for each present one.  */
#define MAX_LOOKAHEAD 32

struct move
{
  struct spot from; /* First, so that spot_compare orders moves too.  */
  struct spot to;
};

/* The passages of both sides, as stb arrays.  */
struct versions
{
  struct passage *recorded, *present;
  bool has_columns, has_markers;
};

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

static struct passage *
split_into_passages (const struct versions *versions,
                     const struct outline *outline)
{
  struct passage *passages = NULL;
  ARRAY_FOR_EACH (spot, outline->spots)
    {
      uint32_t column = versions->has_columns ? spot->column : 0;
      bool is_statement = versions->has_markers && spot->is_marker;
      if (!passages || is_statement || spot->line != spot[-1].line)
        {
          struct passage fresh = { .begin = spot,
                                   .line = spot->line,
                                   .column = column,
                                   .is_statement = is_statement };
          arrput (passages, fresh);
        }
      struct passage *passage = &arrlast (passages);
      passage->end = spot + 1;
      passage->has_test |= spot->is_test && versions->has_columns;
      passage->callees |= spot->callees;
      if (column != passage->column)
        passage->pattern |= UINT64_C (1) << (column - passage->column) % 64;
      passage->pattern_size = __builtin_popcountll (passage->pattern);
    }
  return passages;
}

static void
versions_init (struct versions *versions, const struct outline *recorded,
               const struct outline *present)
{
  versions->has_columns = has_columns (recorded) && has_columns (present);
  versions->has_markers = versions->has_columns && has_markers (recorded)
                          && has_markers (present);
  versions->recorded = split_into_passages (versions, recorded);
  versions->present = split_into_passages (versions, present);
}

static void
versions_deinit (struct versions *versions)
{
  arrfree (versions->recorded);
  arrfree (versions->present);
}

/* Return the score of PASSAGES against themselves.  */
static double
substance (const struct passage *passages)
{
  double score = 0;
  ARRAY_FOR_EACH (passage, passages)
    score += passage_similarity (passage, passage);
  return score;
}

/* Without a marker, the first column of a line is a matter of luck.  */
static int
compare_starts (const struct passage *a, const struct passage *b)
{
  return a->is_statement && b->is_statement ? spot_compare (a->begin, b->begin)
                                            : COMPARE (a->line, b->line);
}

/* What comes of leaving each passage where it is.  */
struct fit
{
  int64_t score;
  /* The most passages that each side has without a partner, between two sure
     pairs.  The optimiser leaves gaps on one side, and an edit on both.  */
  size_t clash;
};

static struct fit
fit_in_place (const struct versions *versions)
{
  const struct passage *a = versions->recorded, *b = versions->present;
  size_t n_a = arrlenu (a), n_b = arrlenu (b), lone_a = 0, lone_b = 0;
  struct fit fit = { 0 };
  for (size_t i = 0, j = 0; i < n_a || j < n_b;)
    {
      int order = i == n_a ? 1 : j == n_b ? -1 : compare_starts (&a[i], &b[j]);
      int similarity = order == 0 ? passage_similarity (&a[i], &b[j]) : 0;
      fit.score += MAX (similarity, 0);
      if (similarity >= SURE_SIMILARITY)
        lone_a = lone_b = 0;
      else if (similarity < FAIR_SIMILARITY)
        {
          lone_a += order <= 0;
          lone_b += order >= 0;
          fit.clash = MAX (fit.clash, MIN (lone_a, lone_b));
        }
      i += order <= 0;
      j += order >= 0;
    }
  return fit;
}

/* Return how well the recorded spot TO suits the present spot FROM, which
   follows the move LAST.  */
static int
suitability (const struct spot *from, const struct spot *to,
             const struct move *last)
{
  bool same_line = (int64_t)to->line - last->to.line
                   == (int64_t)from->line - last->from.line;
  bool same_column
      = to->column - last->to.column == from->column - last->from.column
        || (from->line != last->from.line && to->column == from->column);
  return 4 * share_callee (from->callees, to->callees)
         + 3 * (same_line && same_column) + 2 * (from->is_test && to->is_test)
         + (from->callees && to->callees);
}

static void
add_move (struct alignment *alignment, const struct spot *from,
          const struct spot *to)
{
  arrput (alignment->moves, ((struct move){ *from, *to }));
}

/* Return the end of PASSAGES[INDEX], with the further lines of its statement
   that have no links of their own.  */
static const struct spot *
statement_end (const struct passage *passages, size_t index)
{
  while (index + 1 < arrlenu (passages) && !passages[index + 1].is_statement
         && !passages[index + 1].is_linked)
    index++;
  return passages[index].end;
}

/* Return the spot from BEGIN up to END that best suits FROM, or null.  */
static const struct spot *
find_partner (const struct spot *from, const struct spot *begin,
              const struct spot *end, const struct move *last)
{
  const struct spot *best = NULL;
  int most = 0;
  for (const struct spot *to = begin; to < end && to - begin < MAX_LOOKAHEAD;
       to++)
    {
      int score = suitability (from, to, last);
      if (score > most)
        {
          best = to;
          most = score;
        }
    }
  return best;
}

/* Pair the spots of the passages of LINK.  Calls and tests
   find each other after a line was split or a name changed, and other spots
   keep their distance from those.  */
static void
move_spots (struct alignment *alignment, const struct versions *versions,
            struct link link)
{
  const struct passage *recorded = &versions->recorded[link.recorded];
  const struct passage *present = &versions->present[link.present];
  const struct spot *recorded_end
      = statement_end (versions->recorded, link.recorded);
  const struct spot *present_end
      = statement_end (versions->present, link.present);
  const struct spot *from = present->begin, *rest = recorded->begin;
  struct move last = { *from, *rest };
  if (recorded->is_statement && present->is_statement)
    add_move (alignment, from++, rest++);
  else
    last.to.column = last.from.column;

  for (; from < present_end; from++)
    {
      const struct spot *to = find_partner (from, rest, recorded_end, &last);
      if (!to)
        continue;
      add_move (alignment, from, to);
      last = arrlast (alignment->moves);
      rest = to + 1;
    }
}

static void
move_line (struct alignment *alignment, const struct versions *versions,
           struct link link)
{
  const struct passage *present = &versions->present[link.present];
  for (const struct spot *from = present->begin; from < present->end; from++)
    add_move (alignment, from, versions->recorded[link.recorded].begin);
}

static void
find_moves (struct alignment *alignment, const struct versions *versions,
            const struct link *links)
{
  ARRAY_FOR_EACH (link, links)
    if (versions->has_columns)
      move_spots (alignment, versions, *link);
    else
      move_line (alignment, versions, *link);
  ARRAY_SORT (alignment->moves, spot_compare);
}

/* Return how much speaks for two spots being one.  */
static int
agreement (const struct spot *a, const struct spot *b)
{
  if (a->callees && b->callees)
    return share_callee (a->callees, b->callees) ? 2 : 0;
  return 1;
}

/* Whether MOVES explain clearly more of the spots than leaving them in place.
   The optimiser drops markers and merges like statements, which makes passages
   of unchanged source seem to have moved.  */
static bool
moves_are_needed (const struct move *moves, const struct outline *recorded,
                  const struct outline *present)
{
  int64_t moved = 0, in_place = 0;
  ARRAY_FOR_EACH (move, moves)
    moved += agreement (&move->from, &move->to);
  ARRAY_FOR_EACH (spot, present->spots)
    {
      const struct spot *same
          = bsearch (spot, recorded->spots, arrlenu (recorded->spots),
                     sizeof *spot, spot_compare);
      in_place += same ? agreement (spot, same) : 0;
    }
  int64_t gain = moved - in_place;
  return gain >= SURE_GAIN || (gain >= MIN_GAIN && gain >= in_place / 2);
}

/* Return the doubt that a chain with SCORE leaves.  */
static double
doubt_at (const struct versions *versions, int64_t score)
{
  double possible
      = MIN (substance (versions->recorded), substance (versions->present));
  if (!versions->has_markers || possible < MIN_SUBSTANCE)
    return 0;
  double share = (double)score / possible;
  return MAX (TRUSTED_SHARE - share, 0) / (TRUSTED_SHARE - HOPELESS_SHARE);
}

void
alignment_init (struct alignment *alignment, const struct outline *recorded,
                const struct outline *present)
{
  *alignment = (struct alignment){ 0 };
  SCOPED (versions) versions;
  versions_init (&versions, recorded, present);
  struct fit in_place = fit_in_place (&versions);
  if (in_place.clash <= (in_place.score >= LARGE_SCORE ? SLIGHT_CLASH : 0))
    return;

  SCOPED (chain) chain;
  chain_init (&chain, versions.recorded, versions.present);
  double doubt = doubt_at (&versions, MAX (chain.score, in_place.score));
  if (doubt >= 1)
    *alignment = (struct alignment){ .change = CHANGE_REWRITTEN, .doubt = 1 };
  else if (doubt >= SURE_DOUBT || chain.score >= in_place.score + MIN_GAIN)
    {
      struct alignment edit = { .change = CHANGE_EDITED, .doubt = doubt };
      find_moves (&edit, &versions, chain.links);
      if (doubt >= SURE_DOUBT || !versions.has_columns
          || moves_are_needed (edit.moves, recorded, present))
        *alignment = edit;
      else
        alignment_deinit (&edit);
    }
}

void
alignment_deinit (struct alignment *alignment)
{
  arrfree (alignment->moves);
}

bool
align_position (const struct alignment *alignment, struct position *at)
{
  if (!alignment->moves)
    return alignment->change == CHANGE_NONE;
  struct spot from = { .line = at->line, .column = at->column };
  const struct move *move
      = bsearch (&from, alignment->moves, arrlenu (alignment->moves),
                 sizeof *move, spot_compare);
  if (!move)
    return false;
  at->line = move->to.line;
  at->column = move->to.column;
  return true;
}

double
outline_likeness (const struct outline *recorded,
                  const struct outline *present)
{
  SCOPED (versions) versions;
  versions_init (&versions, recorded, present);
  SCOPED (chain) chain;
  chain_init (&chain, versions.recorded, versions.present);
  double possible
      = (substance (versions.recorded) + substance (versions.present)) / 2;
  return possible >= MIN_SUBSTANCE ? (double)chain.score / possible : 0;
}
