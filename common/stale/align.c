/* Align two outlines: first their statements, then the locations within each.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/stale/align.h"

#include "common/stale/align-steps.h"
#include "common/util/base.h"
#include "common/util/params.h"

#include <sys/param.h>

/* Without a marker, the first column of a line is a matter of luck.  */
static int
compare_starts (const struct segment *a, const struct segment *b)
{
  return a->is_statement && b->is_statement
             ? location_compare (a->begin, b->begin)
             : COMPARE (a->line, b->line);
}

/* What comes of leaving each segment where it is.  */
struct fit
{
  int64_t score;
  /* The most segments that each side has without a partner, between two sure
     pairs.  The optimiser leaves gaps on one side, and an edit on both.  */
  size_t clash;
};

static struct fit
fit_in_place (const struct versions *versions)
{
  const struct segment *a = versions->recorded, *b = versions->present;
  size_t n_a = arrlenu (a), n_b = arrlenu (b), lone_a = 0, lone_b = 0;
  struct fit fit = { 0 };
  for (size_t i = 0, j = 0; i < n_a || j < n_b;)
    {
      int order = i == n_a ? 1 : j == n_b ? -1 : compare_starts (&a[i], &b[j]);
      int similarity = order == 0 ? segment_similarity (&a[i], &b[j]) : 0;
      fit.score += MAX (similarity, 0);
      if (similarity >= params.sure_similarity)
        lone_a = lone_b = 0;
      else if (similarity < params.fair_similarity)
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

static double
possible_score (const struct versions *versions)
{
  return MIN (self_similarity (versions->recorded),
              self_similarity (versions->present));
}

static bool
is_close (const struct versions *versions, int64_t score)
{
  return (double)score >= params.close_share * possible_score (versions);
}

/* Return the staleness that a chain with SCORE leaves.  */
static double
staleness_at (const struct versions *versions, int64_t score)
{
  double possible = possible_score (versions);
  if (!versions->has_markers || possible < params.min_outline_score)
    return 0;
  double share = (double)score / possible;
  return MAX (params.fresh_share - share, 0)
         / (params.fresh_share - params.rewritten_share);
}

/* Set *ALIGNMENT if the two outlines are of one function in two formats.  */
static bool
align_reformatted (struct alignment *alignment, const struct outline *recorded,
                   const struct outline *present)
{
  for (enum layout layout = LAYOUT_REFLOWED; layout < N_LAYOUTS; layout++)
    {
      SCOPED (versions) versions;
      versions_init (&versions, recorded, present, layout);
      SCOPED (chain) chain;
      chain_init (&chain, versions.recorded, versions.present);
      if (!is_close (&versions, chain.score))
        continue;
      struct move *moves = find_moves (&versions, chain.links);
      if (moves_are_needed (moves, recorded, present))
        {
          follow_anchors (&moves, recorded, present);
          *alignment = (struct alignment){ CHANGE_EDITED, 0, moves };
          return true;
        }
      arrfree (moves);
    }
  return false;
}

void
alignment_init (struct alignment *alignment, const struct outline *recorded,
                const struct outline *present)
{
  *alignment = (struct alignment){ 0 };
  SCOPED (versions) versions;
  versions_init (&versions, recorded, present, LAYOUT_KEPT);
  struct fit in_place = fit_in_place (&versions);
  bool is_edited
      = versions.has_columns && anchors_show_edit (recorded, present);
  if (!is_edited
      && in_place.clash <= (size_t)(in_place.score >= params.large_fit_score
                                        ? params.slight_clash
                                        : 0))
    return;

  SCOPED (chain) chain;
  chain_init (&chain, versions.recorded, versions.present);
  int64_t score = MAX (chain.score, in_place.score);
  if (versions.has_markers && !is_close (&versions, score)
      && align_reformatted (alignment, recorded, present))
    return;

  double staleness = staleness_at (&versions, score);
  is_edited |= staleness >= params.sure_staleness;
  if (staleness >= 1)
    *alignment
        = (struct alignment){ .change = CHANGE_REWRITTEN, .staleness = 1 };
  else if (is_edited || chain.score >= in_place.score + params.min_chain_gain)
    {
      struct alignment edit
          = { CHANGE_EDITED, staleness, find_moves (&versions, chain.links) };
      if (is_edited || !versions.has_columns
          || moves_are_needed (edit.moves, recorded, present))
        *alignment = edit;
      else
        alignment_deinit (&edit);
      if (alignment->moves && versions.has_columns)
        follow_anchors (&alignment->moves, recorded, present);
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
  struct location from = { .line = at->line, .column = at->column };
  const struct move *move
      = bsearch (&from, alignment->moves, arrlenu (alignment->moves),
                 sizeof *move, location_compare);
  if (!move)
    return false;
  at->line = move->to.line;
  at->column = move->to.column;
  return true;
}

double
outline_similarity (const struct outline *recorded,
                    const struct outline *present, bool are_namesakes)
{
  SCOPED (versions) versions;
  versions_init (&versions, recorded, present, LAYOUT_KEPT);
  SCOPED (chain) chain;
  chain_init (&chain, versions.recorded, versions.present);
  double possible = (self_similarity (versions.recorded)
                     + self_similarity (versions.present))
                    / 2;
  return possible >= (are_namesakes ? 1 : params.min_outline_score)
             ? (double)chain.score / possible
             : 0;
}
