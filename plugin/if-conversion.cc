/* Replace unpredictable branches by conditional moves.
   SPDX-License-Identifier: GPL-3.0-or-later

   GCC converts only the simplest branches, and late, when the tracer and path
   splitting may have taken them apart.  A COND_EXPR made here lasts.  */

#include "plugin/gcc-compat.h"

#include "plugin/arguments.h"
#include "plugin/diamond.h"
#include "plugin/dumps.h"
#include "plugin/if-conversion.h"
#include "plugin/replay.h"
#include "plugin/thresholds.h"

extern "C"
{
#include "common/annotate/value-advice.h"
}

/* The place of each statement in a description.  */
typedef std::map<gimple *, uint32_t> statement_numbers;

static double
misprediction_rate (const unit_profile &profile, const function_counts &counts,
                    const statement_numbers &numbers, const diamond &shape)
{
  if (!numbers.count (shape.test))
    return 0;
  std::vector<uint32_t> statements = { numbers.at (shape.test) };
  for (const arm &way : shape.arms)
    for (gimple *stmt : way.statements)
      if (numbers.count (stmt))
        statements.push_back (numbers.at (stmt));
  return misprediction_rate (&profile.data, &counts, statements.data (),
                             statements.size ());
}

/* Whether SHAPE chooses which pointer a loop loads, as on the way down a tree.
   A branch lets the next node be fetched while the test is still waiting for
   this one, and that is worth more than its mispredictions.  */
static bool
chases_pointers (const diamond &shape)
{
  const std::vector<gimple *> &statements = shape.arms[0].statements;
  return bb_loop_depth (gimple_bb (shape.test)) > 0
         && std::any_of (
             statements.begin (), statements.end (), [] (gimple *stmt) {
               return gimple_assign_load_p (stmt)
                      && POINTER_TYPE_P (TREE_TYPE (gimple_assign_lhs (stmt)));
             });
}

static void
convert (const diamond &shape, double rate)
{
  if (chases_pointers (shape))
    report_decision (MSG_MISSED_OPTIMIZATION, shape.test,
                     "not made a conditional move: it chases pointers");
  else if (!join_arms (shape))
    report_decision (
        MSG_MISSED_OPTIMIZATION, shape.test,
        "not made a conditional move: its results do not suit one");
  else if (flattening_cost (shape) > rate * params.misprediction_cost)
    report_decision (MSG_MISSED_OPTIMIZATION, shape.test,
                     "not made a conditional move: its arms are too long");
  else
    {
      report_decision (
          MSG_OPTIMIZED_LOCATIONS, shape.test,
          "made a conditional move: mispredicted in %.1f%% of runs",
          100 * rate);
      flatten_diamond (shape);
    }
}

void
convert_unpredictable_branches (const unit_profile &profile,
                                const description &code,
                                const function_counts &counts)
{
  if (!flag_if_conversion || !optimize_function_for_speed_p (cfun))
    return;
  statement_numbers numbers;
  for (uint32_t i = 0; i < code.statements.size (); i++)
    numbers[code.statements[i]] = i;

  bool changed = false;
  basic_block bb;
  FOR_EACH_BB_FN (bb, cfun)
    {
      diamond shape;
      if (!is_hot (bb->count) || !find_diamond (bb, &shape))
        continue;
      double rate = misprediction_rate (profile, counts, numbers, shape);
      if (rate < params.min_misprediction_rate)
        continue;
      convert (shape, rate);
      changed = true;
    }
  if (changed)
    cleanup_function (TODO_cleanup_cfg | TODO_update_ssa);
}
