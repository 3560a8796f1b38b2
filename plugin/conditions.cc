/* Which outcomes of a recorded jump lead where in GIMPLE.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/conditions.h"

extern "C"
{
#include "common/profile/outcome.h"
}

/* How many operators are followed, which bounds the work for "a & a"; and how
   many copies, which PHIs may join in a circle.  */
static const int MAX_DEPTH = 6, MAX_COPIES = 32;

static compare_op
comparison_of (tree_code code)
{
  switch (code)
    {
    case EQ_EXPR:
      return COMPARISON_EQ;
    case NE_EXPR:
      return COMPARISON_NE;
    case LT_EXPR:
      return COMPARISON_LT;
    case LE_EXPR:
      return COMPARISON_LE;
    case GT_EXPR:
      return COMPARISON_GT;
    case GE_EXPR:
      return COMPARISON_GE;
    default:
      return COMPARISON_UNKNOWN;
    }
}

/* Return the only argument of PHI that is no constant, or null.  Jump
   threading takes the others past a test.  */
static tree
only_variable (gphi *phi)
{
  tree found = NULL_TREE;
  for (unsigned i = 0; i < gimple_phi_num_args (phi); i++)
    {
      tree argument = gimple_phi_arg_def (phi, i);
      if (is_gimple_min_invariant (argument))
        continue;
      if (found)
        return NULL_TREE;
      found = argument;
    }
  return found;
}

static bool
is_expectation (gimple *stmt)
{
  return gimple_call_builtin_p (stmt, BUILT_IN_EXPECT)
         || gimple_call_builtin_p (stmt, BUILT_IN_EXPECT_WITH_PROBABILITY)
         || gimple_call_internal_p (stmt, IFN_BUILTIN_EXPECT);
}

/* Return VALUE as it was before copies, conversions and hints.  */
static tree
original_value (tree value)
{
  for (int i = 0; i < MAX_COPIES && TREE_CODE (value) == SSA_NAME; i++)
    {
      gimple *definition = SSA_NAME_DEF_STMT (value);
      tree source = NULL_TREE;
      if (gphi *phi = dyn_cast<gphi *> (definition))
        source = only_variable (phi);
      else if (gimple_assign_ssa_name_copy_p (definition)
               || gimple_assign_cast_p (definition))
        source = gimple_assign_rhs1 (definition);
      else if (is_expectation (definition))
        source = gimple_call_arg (definition, 0);
      if (!source || TREE_CODE (source) != SSA_NAME)
        break;
      value = source;
    }
  return value;
}

static bool
is_truth_value (tree value)
{
  return INTEGRAL_TYPE_P (TREE_TYPE (value))
         && TYPE_PRECISION (TREE_TYPE (value)) == 1;
}

/* Whether VALUE is a choice among truth values.  Threading gives each of them
   a jump of its own.  */
static bool
joins_truth_values (tree value)
{
  gphi *phi = dyn_cast<gphi *> (SSA_NAME_DEF_STMT (value));
  for (unsigned i = 0; phi && i < gimple_phi_num_args (phi); i++)
    if (is_truth_value (original_value (gimple_phi_arg_def (phi, i))))
      return true;
  return false;
}

namespace
{

/* Collects the outcomes that lead to one edge.  */
struct outcome_finder
{
  edge way;
  std::vector<test_outcome> &found;

  void add (tree_code code, comparand other, tree foreign = NULL_TREE);
  void of_comparison (tree_code code, tree left, tree right, bool holds,
                      int depth);
  void of_value (tree value, bool is_nonzero, int depth);
};

void
outcome_finder::add (tree_code code, comparand other, tree foreign)
{
  uint32_t outcome = outcome_of (comparison_of (code), other);
  if (outcome != NO_OUTCOME)
    found.push_back ({ way, outcome, foreign });
}

/* Add the outcomes with which LEFT CODE RIGHT HOLDS, or does not.  */
void
outcome_finder::of_comparison (tree_code code, tree left, tree right,
                               bool holds, int depth)
{
  if (!holds)
    code = invert_tree_comparison (code, false);
  bool is_equality = code == EQ_EXPR || code == NE_EXPR;
  if (is_equality && integer_zerop (right))
    of_value (left, code == NE_EXPR, depth);
  else if (is_equality && is_truth_value (left) && integer_onep (right))
    of_value (left, code == EQ_EXPR, depth);
  else if (TREE_CODE (right) == INTEGER_CST)
    add (code, { COMPARAND_CONSTANT, TREE_INT_CST_LOW (right) });
  else
    add (code, { COMPARAND_VARIABLE, 0 });
}

/* Add the outcomes that make VALUE nonzero, or else zero.  */
void
outcome_finder::of_value (tree value, bool is_nonzero, int depth)
{
  if (depth == MAX_DEPTH || TREE_CODE (value) != SSA_NAME)
    return;
  const tree_code test = is_nonzero ? NE_EXPR : EQ_EXPR;
  const comparand zero = { COMPARAND_CONSTANT, 0 };
  value = original_value (value);
  gassign *definition = dyn_cast<gassign *> (SSA_NAME_DEF_STMT (value));
  if (!definition)
    {
      bool is_integer = INTEGRAL_TYPE_P (TREE_TYPE (value));
      if (!joins_truth_values (value))
        add (test, zero, is_integer ? value : NULL_TREE);
      return;
    }

  tree_code code = gimple_assign_rhs_code (definition);
  tree left = gimple_assign_rhs1 (definition);
  tree right = gimple_assign_rhs2 (definition);
  if (TREE_CODE_CLASS (code) == tcc_comparison)
    of_comparison (code, left, right, is_nonzero, depth + 1);
  else if (code == BIT_AND_EXPR && TREE_CODE (right) == INTEGER_CST)
    add (test, { COMPARAND_MASK, TREE_INT_CST_LOW (right) });
  else if (!is_truth_value (value) || gimple_assign_single_p (definition))
    add (test, zero);
  else if (code == BIT_NOT_EXPR)
    of_value (left, !is_nonzero, depth + 1);
  else if (code == BIT_AND_EXPR || code == BIT_IOR_EXPR)
    {
      bool one_decides = is_nonzero == (code == BIT_IOR_EXPR);
      outcome_finder inner = { one_decides ? way : nullptr, found };
      for (tree operand : { left, right })
        inner.of_value (operand, is_nonzero, depth + 1);
    }
}

} // namespace

std::vector<test_outcome>
test_outcomes (gimple *test)
{
  std::vector<test_outcome> found;
  if (gswitch *cases = dyn_cast<gswitch *> (test))
    for (unsigned i = 1; i < gimple_switch_num_labels (cases); i++)
      {
        tree label = gimple_switch_label (cases, i);
        if (!CASE_HIGH (label))
          outcome_finder{ gimple_switch_edge (cfun, cases, i), found }.add (
              EQ_EXPR,
              { COMPARAND_CONSTANT, TREE_INT_CST_LOW (CASE_LOW (label)) });
      }
  else
    for (edge e : gimple_bb (test)->succs)
      outcome_finder{ e, found }.of_comparison (
          gimple_cond_code (test), gimple_cond_lhs (test),
          gimple_cond_rhs (test), e->flags & EDGE_TRUE_VALUE, 0);
  return found;
}

bool
returns_quantity (gimple *call)
{
  for (built_in_function code :
       { BUILT_IN_MEMCMP, BUILT_IN_STRCASECMP, BUILT_IN_STRCMP,
         BUILT_IN_STRLEN, BUILT_IN_STRNCASECMP, BUILT_IN_STRNCMP })
    if (gimple_call_builtin_p (call, code))
      return true;
  return false;
}
