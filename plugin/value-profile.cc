/* Give GCC the sizes, divisors and trip counts of the profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/dumps.h"
#include "plugin/small-copies.h"
#include "plugin/value-profile.h"

extern "C"
{
#include "common/annotate/value-advice.h"
}

/* Return the size that STMT passes to memcpy or its kin, or null.  */
static tree
size_of (gimple *stmt)
{
  if (!gimple_call_builtin_p (stmt, BUILT_IN_NORMAL))
    return NULL_TREE;
  switch (DECL_FUNCTION_CODE (gimple_call_fndecl (stmt)))
    {
    case BUILT_IN_BCMP:
    case BUILT_IN_MEMCMP:
    case BUILT_IN_MEMCPY:
    case BUILT_IN_MEMCPY_CHK:
    case BUILT_IN_MEMMOVE:
    case BUILT_IN_MEMMOVE_CHK:
    case BUILT_IN_MEMPCPY:
    case BUILT_IN_MEMPCPY_CHK:
    case BUILT_IN_MEMSET:
    case BUILT_IN_MEMSET_CHK:
      return gimple_call_arg (stmt, 2);
    default:
      return NULL_TREE;
    }
}

/* Return the variable that STMT divides an integer by, or null.  */
static tree
divisor_of (gimple *stmt)
{
  if (!is_gimple_assign (stmt)
      || (gimple_assign_rhs_code (stmt) != TRUNC_DIV_EXPR
          && gimple_assign_rhs_code (stmt) != TRUNC_MOD_EXPR))
    return NULL_TREE;
  tree divisor = gimple_assign_rhs2 (stmt);
  return (TREE_CODE (divisor) == SSA_NAME
                  && INTEGRAL_TYPE_P (TREE_TYPE (divisor))
              ? divisor
              : NULL_TREE);
}

/* Whether the test that ends BB comes after the body of its loop.  */
static bool
tests_last (basic_block bb)
{
  basic_block latch = bb->loop_father->latch;
  return latch == bb || (find_edge (bb, latch) && empty_block_p (latch));
}

/* Return how many edges of CODE leave each loop, by its number.  */
static std::vector<unsigned>
count_exits (const description &code)
{
  std::vector<unsigned> n_exits (number_of_loops (cfun));
  for (edge e : code.edges)
    for (class loop *loop = e->src->loop_father;
         !flow_bb_inside_loop_p (loop, e->dest) && loop_outer (loop);
         loop = loop_outer (loop))
      n_exits[loop->num]++;
  return n_exits;
}

/* Whether STMT is the only exit of a loop, before or after all its body.  */
static bool
controls_loop (gimple *stmt, const std::vector<unsigned> &n_exits)
{
  basic_block bb = gimple_bb (stmt);
  class loop *loop = bb->loop_father;
  return (is_a<gcond *> (stmt) && loop_outer (loop) && loop->latch
          && (bb == loop->header || tests_last (bb))
          && loop_exits_from_bb_p (loop, bb) && n_exits[loop->num] == 1);
}

/* Return the first of SITES, which are of CODE, that divides the same numbers
   as STMT in its block; or else their number.  */
static uint32_t
find_same_division (const description &code,
                    const std::vector<value_site> &sites, gimple *stmt)
{
  for (size_t i = sites.size (); i-- > 0;)
    {
      gimple *other = code.statements[sites[i].statement];
      if (gimple_bb (other) != gimple_bb (stmt))
        break;
      if (divisor_of (other) == divisor_of (stmt)
          && gimple_assign_rhs1 (other) == gimple_assign_rhs1 (stmt))
        return sites[i].leader;
    }
  return sites.size ();
}

static std::vector<value_site>
find_sites (const description &code, const function_counts &counts)
{
  std::vector<value_site> sites;
  std::vector<unsigned> n_exits = count_exits (code);
  for (uint32_t i = 0; i < code.statements.size (); i++)
    {
      gimple *stmt = code.statements[i];
      if (!stmt)
        continue;
      basic_block bb = gimple_bb (stmt);
      uint32_t next = sites.size ();
      if (size_of (stmt))
        sites.push_back (
            { i, next, VALUE_SIZE, counts.flow.blocks[bb->index] });
      else if (divisor_of (stmt))
        sites.push_back ({ i, find_same_division (code, sites, stmt),
                           VALUE_DIVISOR, counts.flow.blocks[bb->index] });
      else if (controls_loop (stmt, n_exits))
        {
          basic_block body = tests_last (bb) ? bb : bb->loop_father->latch;
          sites.push_back (
              { i, next, VALUE_TRIPS, counts.flow.blocks[body->index] });
        }
    }
  return sites;
}

static void
add_histogram (gimple *stmt, hist_type type, tree value,
               std::initializer_list<gcov_type> counters)
{
  histogram_value histogram
      = gimple_alloc_histogram_value (cfun, type, stmt, value);
  histogram->n_counters = counters.size ();
  histogram->hvalue.counters = XNEWVEC (gcov_type, counters.size ());
  std::copy (counters.begin (), counters.end (), histogram->hvalue.counters);
  gimple_add_histogram_value (cfun, stmt, histogram);
}

/* GCC insists that a histogram adds up to the count of its block.  */
static gcov_type
share_of_runs (gimple *stmt, double share)
{
  gcov_type all = gimple_bb (stmt)->count.to_gcov_type ();
  return std::min (all, (gcov_type)(share * all));
}

/* Say that OPERAND of STMT, which is its NAME, usually has the value in
   ADVICE.  Return false if it does not.  */
static bool
add_usual_value (gimple *stmt, tree operand, const char *name,
                 const value_advice &advice)
{
  gcov_type value = advice.value;
  if (!advice.value_share || value < 0
      || !int_fits_type_p (build_int_cst (get_gcov_type (), value),
                           TREE_TYPE (operand)))
    return false;
  report_decision (MSG_NOTE, stmt, "%s is %" PRId64 " in %.1f%% of runs", name,
                   value, 100 * advice.value_share);
  /* All that was counted must be listed for -fprofile-reproducible.  */
  gcov_type all = share_of_runs (stmt, 1);
  gcov_type usual = share_of_runs (stmt, advice.value_share);
  add_histogram (stmt, HIST_TYPE_TOPN_VALUES, operand,
                 { all, 2, value, usual, 0, all - usual });
  return true;
}

static void
apply_divisor (gimple *stmt, const value_advice &advice)
{
  tree divisor = divisor_of (stmt);
  if (add_usual_value (stmt, divisor, "divisor", advice)
      || !advice.power_of_two_share || !TYPE_UNSIGNED (TREE_TYPE (divisor))
      || gimple_assign_rhs_code (stmt) != TRUNC_MOD_EXPR)
    return;
  report_decision (MSG_NOTE, stmt,
                   "divisor is a power of two in %.1f%% of runs",
                   100 * advice.power_of_two_share);
  gcov_type powers = share_of_runs (stmt, advice.power_of_two_share);
  add_histogram (stmt, HIST_TYPE_POW2, divisor,
                 { share_of_runs (stmt, 1) - powers, powers });
}

static void
apply_size (gimple *stmt, const value_advice &advice)
{
  tree size = size_of (stmt);
  if (!is_stringop (stmt) || TREE_CODE (size) != SSA_NAME
      || add_usual_value (stmt, size, "size", advice) || !advice.cover.moves)
    return;
  const size_cover &cover = advice.cover;
  report_decision (MSG_NOTE, stmt, "size is mostly from %u to %u", cover.width,
                   cover.width * cover.moves);
  expect_small_size (stmt, cover.width, cover.moves);
}

static void
apply_trips (gimple *stmt, const value_advice &advice)
{
  if (!advice.value_share)
    return;
  report_decision (MSG_NOTE, stmt, "loop has %" PRIu64 " trips", advice.value);
  basic_block bb = gimple_bb (stmt);
  bb->loop_father->any_estimate = false;
  record_niter_bound (bb->loop_father, advice.value - tests_last (bb), true,
                      false);
}

/* Whether STMT is worth a fast path, and GCC can give it one.  */
static bool
can_specialize (gimple *stmt)
{
  tree result = gimple_get_lhs (stmt);
  return (flag_value_profile_transformations
          && (flag_profile_values || !OPTION_SET_P (flag_profile_values))
          && maybe_hot_bb_p (cfun, gimple_bb (stmt))
          && optimize_bb_for_speed_p (gimple_bb (stmt))
          && !stmt_could_throw_p (cfun, stmt) && !stmt_ends_bb_p (stmt)
          && !(result && TREE_CODE (result) == SSA_NAME
               && SSA_NAME_OCCURS_IN_ABNORMAL_PHI (result)));
}

void
apply_values (const unit_profile &profile, const description &code,
              const function_counts &counts)
{
  std::vector<value_site> sites = find_sites (code, counts);
  std::vector<value_advice> advice (sites.size ());
  advise_on_values (&profile.data, &counts, sites.data (), sites.size (),
                    advice.data ());
  for (size_t i = 0; i < sites.size (); i++)
    {
      gimple *stmt = code.statements[sites[i].statement];
      if (sites[i].kind == VALUE_TRIPS)
        apply_trips (stmt, advice[i]);
      else if (can_specialize (stmt))
        (sites[i].kind == VALUE_SIZE ? apply_size : apply_divisor) (stmt,
                                                                    advice[i]);
    }
  if (VALUE_HISTOGRAMS (cfun))
    {
      free_dominance_info (CDI_DOMINATORS);
      gimple_value_profile_transformations ();
    }
}
