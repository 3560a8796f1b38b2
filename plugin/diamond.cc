/* Find the tests whose arms can both run, and make them do so.
   SPDX-License-Identifier: GPL-3.0-or-later

   Arithmetic runs on both arms.  Memory is never touched on speculation: each
   load or store of one arm must have its like on the other, and the two become
   one, at the address that the test chooses.  */

#include "plugin/gcc-compat.h"

#include "plugin/diamond.h"
#include "plugin/nested-loops.h"

/* Whether a conditional move can choose between values of TYPE.  A boolean is
   soon tested, so its branch would only move.  */
static bool
fits_move (tree type)
{
  return (INTEGRAL_TYPE_P (type) || POINTER_TYPE_P (type))
         && TYPE_PRECISION (type) >= BITS_PER_UNIT
         && TYPE_PRECISION (type) <= BITS_PER_WORD;
}

/* Whether VALUE may be an operand on a path that did not use it.  The address
   of a variable would keep that in memory.  */
static bool
is_plain_value (tree value)
{
  if (TREE_CODE (value) != SSA_NAME)
    return TREE_CODE (value) == INTEGER_CST;
  return !SSA_NAME_OCCURS_IN_ABNORMAL_PHI (value)
         && !ssa_undefined_value_p (value);
}

static bool
has_plain_operands (gimple *stmt)
{
  tree name;
  ssa_op_iter iter;
  FOR_EACH_SSA_TREE_OPERAND (name, stmt, iter, SSA_OP_USE | SSA_OP_DEF)
    if (!is_plain_value (name))
      return false;
  return true;
}

/* Whether the assignment STMT is cheap, and harmless whatever its operands. */
static bool
can_speculate (gimple *stmt)
{
  tree type = TREE_TYPE (gimple_assign_lhs (stmt));
  tree_code code = gimple_assign_rhs_code (stmt);
  return (INTEGRAL_TYPE_P (type) || POINTER_TYPE_P (type))
         && TYPE_PRECISION (type) <= BITS_PER_WORD
         && (!gimple_assign_single_p (stmt) || code == SSA_NAME
             || code == INTEGER_CST || code == ADDR_EXPR)
         && code != ABS_EXPR && !gimple_could_trap_p (stmt);
}

/* Return the memory that STMT loads or stores.  */
static tree
reference_of (gimple *stmt)
{
  return gimple_vdef (stmt) ? gimple_assign_lhs (stmt)
                            : gimple_assign_rhs1 (stmt);
}

/* Return the value that it loads or stores.  */
static tree
value_of (gimple *stmt)
{
  return gimple_vdef (stmt) ? gimple_assign_rhs1 (stmt)
                            : gimple_assign_lhs (stmt);
}

/* Whether a plain pointer can do what the load or store STMT does.  */
static bool
can_redirect (gimple *stmt)
{
  tree reference = reference_of (stmt), type = TREE_TYPE (reference);
  if (!fits_move (type) || !is_plain_value (value_of (stmt))
      || get_object_alignment (reference) < TYPE_ALIGN (type)
      || stmt_could_throw_p (cfun, stmt))
    return false;
  for (; handled_component_p (reference);
       reference = TREE_OPERAND (reference, 0))
    if (reverse_storage_order_for_component_p (reference)
        || (TREE_CODE (reference) == COMPONENT_REF
                ? DECL_BIT_FIELD_TYPE (TREE_OPERAND (reference, 1))
                      || DECL_NONADDRESSABLE_P (TREE_OPERAND (reference, 1))
                : TREE_CODE (reference) != ARRAY_REF))
      return false;
  return TREE_CODE (reference) == MEM_REF
         && TREE_CODE (TREE_OPERAND (reference, 0)) == SSA_NAME
         && !REF_REVERSE_STORAGE_ORDER (reference)
         && ADDR_SPACE_GENERIC_P (TYPE_ADDR_SPACE (TREE_TYPE (reference)));
}

/* Whether STMT computes nothing.  */
static bool
is_annotation (gimple *stmt)
{
  return is_gimple_debug (stmt) || gimple_code (stmt) == GIMPLE_PREDICT;
}

static bool
can_flatten (gimple *stmt)
{
  if (is_annotation (stmt))
    return true;
  if (is_a<gphi *> (stmt))
    return is_plain_value (gimple_phi_result (stmt))
           && is_plain_value (gimple_phi_arg_def (stmt, 0));
  return is_gimple_assign (stmt) && !gimple_has_side_effects (stmt)
         && has_plain_operands (stmt)
         && (gimple_vuse (stmt) ? can_redirect (stmt) : can_speculate (stmt));
}

static arm
follow_arm (edge first)
{
  arm result = { first, first, {} };
  for (basic_block bb = first->dest;
       single_pred_p (bb) && single_succ_p (bb)
       && single_succ_edge (bb)->flags & EDGE_FALLTHRU;
       bb = result.last->dest)
    {
      for (gphi_iterator gsi = gsi_start_nonvirtual_phis (bb);
           !gsi_end_p (gsi); gsi_next_nonvirtual_phi (&gsi))
        result.statements.push_back (gsi.phi ());
      for (gimple_stmt_iterator gsi = gsi_start_bb (bb); !gsi_end_p (gsi);
           gsi_next (&gsi))
        result.statements.push_back (gsi_stmt (gsi));
      result.last = single_succ_edge (bb);
    }
  return result;
}

static std::vector<gimple *>
accesses_of (const arm &way)
{
  std::vector<gimple *> accesses;
  std::copy_if (way.statements.begin (), way.statements.end (),
                std::back_inserter (accesses),
                [] (gimple *stmt) { return gimple_vuse (stmt); });
  return accesses;
}

static bool
are_alike (gimple *a, gimple *b)
{
  return !gimple_vdef (a) == !gimple_vdef (b)
         && types_compatible_p (TREE_TYPE (reference_of (a)),
                                TREE_TYPE (reference_of (b)));
}

static tree
argument (gphi *phi, const arm &way)
{
  return PHI_ARG_DEF_FROM_EDGE (phi, way.last);
}

/* Return the PHIs whose values depend on the test of SHAPE.  */
static std::vector<gphi *>
results_of (const diamond &shape)
{
  std::vector<gphi *> phis;
  for (gphi_iterator gsi
       = gsi_start_nonvirtual_phis (shape.arms[0].last->dest);
       !gsi_end_p (gsi); gsi_next_nonvirtual_phi (&gsi))
    if (!operand_equal_p (argument (gsi.phi (), shape.arms[0]),
                          argument (gsi.phi (), shape.arms[1])))
      phis.push_back (gsi.phi ());
  return phis;
}

/* A choice of two constants is left for jump threading.  */
static bool
can_choose (const diamond &shape, gphi *phi)
{
  tree a = argument (phi, shape.arms[0]), b = argument (phi, shape.arms[1]);
  return fits_move (TREE_TYPE (a)) && is_plain_value (a) && is_plain_value (b)
         && is_plain_value (gimple_phi_result (phi))
         && (TREE_CODE (a) == SSA_NAME || TREE_CODE (b) == SSA_NAME);
}

bool
find_diamond (basic_block bb, diamond *found)
{
  found->test = safe_dyn_cast<gcond *> (gsi_stmt (gsi_last_nondebug_bb (bb)));
  if (!found->test || !has_plain_operands (found->test)
      || VECTOR_TYPE_P (TREE_TYPE (gimple_cond_lhs (found->test))))
    return false;
  edge edges[2];
  extract_true_false_edges_from_block (bb, &edges[0], &edges[1]);
  std::vector<gimple *> accesses[2];
  for (int i = 0; i < 2; i++)
    {
      const arm &way = found->arms[i] = follow_arm (edges[i]);
      if (!std::all_of (way.statements.begin (), way.statements.end (),
                        can_flatten))
        return false;
      accesses[i] = accesses_of (way);
    }
  edge a = found->arms[0].last, b = found->arms[1].last;
  return (a->dest == b->dest || are_nested_latches (a, b)
          || are_nested_latches (b, a))
         && std::equal (accesses[0].begin (), accesses[0].end (),
                        accesses[1].begin (), accesses[1].end (), are_alike);
}

bool
join_arms (const diamond &shape)
{
  edge a = shape.arms[0].last, b = shape.arms[1].last;
  if (a->dest != b->dest)
    merge_nested_loops (are_nested_latches (a, b) ? a : b);
  for (gphi *phi : results_of (shape))
    if (!can_choose (shape, phi))
      return false;
  return true;
}

double
flattening_cost (const diamond &shape)
{
  double cost = results_of (shape).size ();
  for (const arm &way : shape.arms)
    for (gimple *stmt : way.statements)
      if (is_gimple_assign (stmt))
        cost += estimate_num_insns (stmt, &eni_time_weights)
                * way.first->probability.invert ().to_sreal ().to_double ();
  return cost + accesses_of (shape.arms[0]).size ();
}

/* Add to *SEQ the choice by TEST between A and B, and return it.  */
static tree
choose (gimple_seq *seq, gcond *test, tree a, tree b)
{
  tree result = make_ssa_name (TREE_TYPE (a));
  gimple *stmt = gimple_build_assign (result, COND_EXPR,
                                      compat_condition (seq, test), a, b);
  gimple_set_location (stmt, gimple_location (test));
  gimple_seq_add_stmt (seq, stmt);
  return result;
}

static tree
address_of (gimple_seq *seq, tree reference)
{
  gimple_seq more = nullptr;
  tree address = force_gimple_operand (
      build_fold_addr_expr (unshare_expr (reference)), &more, true, NULL_TREE);
  gimple_seq_add_seq (seq, more);
  return address;
}

/* Add to *SEQ the one of the loads or stores A and B that TEST chooses.  */
static void
merge_accesses (gimple_seq *seq, gcond *test, gimple *a, gimple *b)
{
  tree first = address_of (seq, reference_of (a));
  tree second = address_of (seq, reference_of (b));
  tree alias_type = reference_alias_ptr_type (reference_of (a));
  if (!alias_ptr_types_compatible_p (
          alias_type, reference_alias_ptr_type (reference_of (b))))
    alias_type = ptr_type_node;
  tree memory = build2 (MEM_REF, TREE_TYPE (reference_of (a)),
                        choose (seq, test, first, second),
                        build_zero_cst (alias_type));
  gimple *access
      = gimple_vdef (a) ? gimple_build_assign (
            memory, choose (seq, test, value_of (a), value_of (b)))
                        : gimple_build_assign (value_of (a), memory);
  gimple_set_location (access, gimple_location (test));
  gimple_seq_add_stmt (seq, access);
  if (!gimple_vdef (a))
    gimple_seq_add_stmt (seq,
                         gimple_build_assign (value_of (b), value_of (a)));
}

/* Take STMT out of its arm, and return it, or for a PHI a copy in its place.
   What was known of its result held only there.  */
static gimple *
detach (gimple *stmt)
{
  gimple_stmt_iterator gsi = gsi_for_stmt (stmt);
  if (is_a<gphi *> (stmt))
    {
      tree result = gimple_phi_result (stmt);
      tree value = gimple_phi_arg_def (stmt, 0);
      remove_phi_node (&gsi, false);
      stmt = gimple_build_assign (result, value);
    }
  else
    {
      unlink_stmt_vdef (stmt);
      gsi_remove (&gsi, true);
    }
  tree result = gimple_get_lhs (stmt);
  if (result && TREE_CODE (result) == SSA_NAME)
    reset_flow_sensitive_info (result);
  return stmt;
}

/* Move to *SEQ the statements from *NEXT on, up to END or a load or store.
   Detach and return the latter, or else return null.  */
static gimple *
speculate (gimple_seq *seq, std::vector<gimple *>::const_iterator *next,
           std::vector<gimple *>::const_iterator end)
{
  while (*next != end)
    {
      gimple *stmt = *(*next)++;
      if (gimple_debug_bind_p (stmt))
        {
          gimple_debug_bind_reset_value (stmt);
          update_stmt (stmt);
          continue;
        }
      stmt = detach (stmt);
      if (gimple_vuse (stmt))
        return stmt;
      if (!is_annotation (stmt))
        gimple_seq_add_seq (seq, compat_define_overflow (stmt));
    }
  return nullptr;
}

static void
merge_arms (gimple_seq *seq, const diamond &shape)
{
  const std::vector<gimple *> &first = shape.arms[0].statements;
  const std::vector<gimple *> &second = shape.arms[1].statements;
  for (auto i = first.begin (), j = second.begin ();;)
    {
      gimple *a = speculate (seq, &i, first.end ());
      gimple *b = speculate (seq, &j, second.end ());
      if (!a)
        return;
      merge_accesses (seq, shape.test, a, b);
      if (gimple_vdef (a))
        {
          release_defs (a);
          release_defs (b);
        }
    }
}

/* Send all of the runs of SHAPE's test along its first arm.  */
static void
remove_branch (const diamond &shape)
{
  gimple_cond_make_true (shape.test);
  update_stmt (shape.test);
  const arm &kept = shape.arms[0];
  kept.first->probability = profile_probability::always ();
  shape.arms[1].first->probability = profile_probability::never ();
  for (edge e = kept.first; e != kept.last; e = single_succ_edge (e->dest))
    e->dest->count = e->src->count;
}

void
flatten_diamond (const diamond &shape)
{
  gimple_seq seq = nullptr;
  merge_arms (&seq, shape);
  for (gphi *phi : results_of (shape))
    {
      tree result = choose (&seq, shape.test, argument (phi, shape.arms[0]),
                            argument (phi, shape.arms[1]));
      SET_PHI_ARG_DEF (phi, shape.arms[0].last->dest_idx, result);
    }
  gimple_stmt_iterator gsi = gsi_for_stmt (shape.test);
  gsi_insert_seq_before (&gsi, seq, GSI_SAME_STMT);
  remove_branch (shape);
  mark_virtual_operands_for_renaming (cfun);
}
