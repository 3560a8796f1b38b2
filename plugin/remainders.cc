/* Keep a count for each function that inlining has left some calls of.
   SPDX-License-Identifier: GPL-3.0-or-later

   GCC takes the count of each inlined call off its callee.  With estimates,
   that can leave nothing for a function that is still called often.  It would
   then be laid out like one that never ran.  */

#include "plugin/gcc-compat.h"

#include "plugin/arguments.h"
#include "plugin/remainders.h"
#include "plugin/thresholds.h"

/* Of the hot functions, by the numbers of their nodes.  */
static std::map<int, profile_count> entries;

void
note_entries ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (is_hot (node->count))
      entries[node->get_uid ()] = node->count;
}

static bool
add_calls (cgraph_node *node, void *sum)
{
  for (cgraph_edge *call = node->callers; call; call = call->next_caller)
    if (!call->recursive_p () && is_hot (call->count))
      *static_cast<profile_count *> (sum) += call->count;
  return false;
}

/* Return the least that is left for NODE, which once had ALL.  */
static profile_count
least_remainder (cgraph_node *node, profile_count all)
{
  profile_count calls = profile_count::zero ();
  if (node->address_taken)
    calls = all.apply_scale (1, params.indirect_remainder_divisor);
  node->call_for_symbol_and_aliases (add_calls, &calls, false);
  return std::min (calls, all);
}

/* Multiply the counts of NODE, and of what is inlined in it, by NUM / DEN.  */
static void
scale_counts (cgraph_node *node, profile_count num, profile_count den)
{
  node->count = node->count.apply_scale (num, den);
  for (cgraph_edge *calls : { node->callees, node->indirect_calls })
    for (cgraph_edge *call = calls; call; call = call->next_callee)
      {
        call->count = call->count.apply_scale (num, den);
        if (!call->inline_failed)
          scale_counts (call->callee, num, den);
      }
}

void
restore_remainders ()
{
  /* The counts of a spent function's calls are too rough to raise others.  */
  std::vector<std::pair<cgraph_node *, profile_count>> spent;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    {
      auto before = entries.find (node->get_uid ());
      if (!node->inlined_to && before != entries.end ()
          && node->count.nonzero_p () && !is_hot (node->count))
        spent.emplace_back (node, least_remainder (node, before->second));
    }
  entries.clear ();
  for (const auto &item : spent)
    if (is_hot (item.second))
      {
        scale_counts (item.first, item.second, item.first->count);
        item.first->frequency = NODE_FREQUENCY_HOT;
      }
}
