/* Bring back the promotions at the link that GCC's inliner has undone.
   SPDX-License-Identifier: GPL-3.0-or-later

   It undoes each whose target it does not inline, and it is left only the
   small callees.  By then the call may have been copied to many callers.  */

#include "plugin/gcc-compat.h"

#include "plugin/program-summary.h"
#include "plugin/promote-again.h"

namespace
{

struct promotion
{
  int callee_uid; /* The node may be gone later.  */
  profile_probability share;
};

} // namespace

/* What a call has in common with its inlined copies.  It has a statement if
   its body has been read, and only otherwise that statement's number.  */
typedef std::tuple<unsigned, const gcall *, unsigned> call_site;

static std::map<call_site, std::vector<promotion>> promotions;

static call_site
site_of (const cgraph_edge *call)
{
  return call_site (DECL_UID (call->caller->decl), call->call_stmt,
                    call->lto_stmt_uid);
}

/* Return the edges to the targets of CALL, in the order in which they were
   made.  */
static std::vector<cgraph_edge *>
direct_calls (cgraph_edge *call)
{
  std::vector<cgraph_edge *> calls;
  if (call->speculative)
    for (cgraph_edge *direct = call->first_speculative_call_target (); direct;
         direct = direct->next_speculative_call_target ())
      calls.insert (calls.begin (), direct);
  return calls;
}

profile_count
whole_count (cgraph_edge *call)
{
  profile_count count = call->count;
  for (cgraph_edge *direct : direct_calls (call))
    count += direct->count;
  return count;
}

static bool
is_busy (profile_count count)
{
  return count.ipa ().nonzero_p () && count.ipa () >= busy_count ();
}

void
note_promotions ()
{
  if (!in_lto_p)
    return;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    for (cgraph_edge *call = node->indirect_calls; call;
         call = call->next_callee)
      for (cgraph_edge *direct : direct_calls (call))
        if (is_busy (direct->count))
          promotions[site_of (call)].push_back (
              { direct->callee->get_uid (),
                direct->count.probability_in (whole_count (call)) });
}

/* Promote the indirect CALL as it was, to those of NODES, by their numbers.
   Return whether that changed it.  */
static bool
promote_again (cgraph_edge *call, const std::map<int, cgraph_node *> &nodes)
{
  const auto found = promotions.find (site_of (call));
  /* The edges of one call must be neighbors, so none can be added later.  */
  if (found == promotions.end () || call->speculative)
    return false;
  const profile_count whole = call->count;
  for (const promotion &made : found->second)
    {
      const auto callee = nodes.find (made.callee_uid);
      profile_count count = whole.apply_probability (made.share);
      if (callee == nodes.end () || !is_busy (count))
        continue;
      call->make_speculative (callee->second, count,
                              call->num_speculative_call_targets_p ());
    }
  return call->speculative;
}

void
restore_promotions ()
{
  if (promotions.empty ())
    return;
  std::map<int, cgraph_node *> nodes;
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (!node->inlined_to && node->ultimate_alias_target ()->address_taken)
      nodes[node->get_uid ()] = node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    for (cgraph_edge *call = node->indirect_calls; call;
         call = call->next_callee)
      if (promote_again (call, nodes))
        ipa_update_overall_fn_summary (node->inlined_to ? node->inlined_to
                                                        : node);
  promotions.clear ();
}
