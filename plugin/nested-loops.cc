/* Put together again a loop that GCC has made into two.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/nested-loops.h"

static bool
is_back_edge (edge e)
{
  class loop *loop = e->dest->loop_father;
  return loop->header == e->dest && flow_bb_inside_loop_p (loop, e->src);
}

bool
are_nested_latches (edge inner, edge outer)
{
  return is_back_edge (inner) && is_back_edge (outer)
         && EDGE_COUNT (inner->dest->preds) == 2 && single_succ_p (outer->dest)
         && single_succ (outer->dest) == inner->dest
         && gsi_end_p (gsi_start_nondebug_after_labels_bb (outer->dest))
         && !bb_has_abnormal_pred (outer->dest)
         && !bb_has_abnormal_pred (inner->dest)
         && !bb_has_eh_pred (outer->dest);
}

/* Return what VALUE is after the PHIs that E leads to.  */
static tree
value_along (tree value, edge e)
{
  if (TREE_CODE (value) != SSA_NAME)
    return value;
  gphi *phi = dyn_cast<gphi *> (SSA_NAME_DEF_STMT (value));
  return phi && gimple_bb (phi) == e->dest ? PHI_ARG_DEF_FROM_EDGE (phi, e)
                                           : value;
}

/* A PHI of the inner header, as it will be in the outer.  */
struct moved_phi
{
  tree result;
  std::vector<tree> arguments;
};

/* Remove the PHIs of the inner header, which has the edges ENTRY and BACK.
   Return them with an argument for each edge to the outer, then for BACK.  */
static std::vector<moved_phi>
take_phis (edge entry, edge back)
{
  std::vector<moved_phi> phis;
  for (gphi_iterator gsi = gsi_start_phis (entry->dest); !gsi_end_p (gsi);)
    {
      moved_phi phi = { gimple_phi_result (gsi.phi ()), {} };
      for (edge e : entry->src->preds)
        phi.arguments.push_back (unshare_expr (
            value_along (PHI_ARG_DEF_FROM_EDGE (gsi.phi (), entry), e)));
      phi.arguments.push_back (PHI_ARG_DEF_FROM_EDGE (gsi.phi (), back));
      phis.push_back (phi);
      remove_phi_node (&gsi, false);
    }
  return phis;
}

void
merge_nested_loops (edge inner)
{
  edge entry = EDGE_PRED (inner->dest, 1 - inner->dest_idx);
  basic_block header = entry->src;
  std::vector<moved_phi> phis = take_phis (entry, inner);
  free_dominance_info (CDI_DOMINATORS);
  mark_loop_for_removal (inner->dest->loop_father);
  header->count = inner->dest->count;
  header->loop_father->latch = nullptr;
  header->loop_father->any_estimate = false;
  redirect_edge_succ (inner, header);

  /* The inner loop did not change these.  */
  for (gphi_iterator gsi = gsi_start_phis (header); !gsi_end_p (gsi);
       gsi_next (&gsi))
    add_phi_arg (gsi.phi (), gimple_phi_result (gsi.phi ()), inner,
                 UNKNOWN_LOCATION);
  for (const moved_phi &moved : phis)
    {
      gphi *phi = create_phi_node (moved.result, header);
      for (edge e : header->preds)
        add_phi_arg (phi, moved.arguments[e->dest_idx], e, UNKNOWN_LOCATION);
    }
}
