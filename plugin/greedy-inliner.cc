/* Inline calls in the order of their gain for size, within a budget.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/arguments.h"
#include "plugin/greedy-inliner.h"
#include "plugin/growth.h"
#include "plugin/inlinable.h"

static cgraph_node *
outermost_caller (const cgraph_edge *call)
{
  return call->caller->inlined_to ? call->caller->inlined_to : call->caller;
}

static int
inlined_size (cgraph_node *node)
{
  const ipa_size_summary *size = ipa_size_summaries->get (node);
  return size ? size->size : 0;
}

static bool
is_emitted (const cgraph_node *node)
{
  return !node->inlined_to && !DECL_EXTERNAL (node->decl);
}

int64_t
inlined_unit_size ()
{
  int64_t size = 0;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (is_emitted (node))
      size += inlined_size (node);
  return size;
}

/* Whether CALL lies in an inlined copy of its callee, in another function.  */
static bool
would_peel_recursion (const cgraph_edge *call)
{
  tree callee = call->callee->ultimate_alias_target ()->decl;
  if (outermost_caller (call)->decl == callee)
    return false;
  for (; call->caller->inlined_to; call = call->caller->callers)
    if (call->caller->decl == callee)
      return true;
  return false;
}

static bool
calls_itself (const cgraph_edge *call)
{
  return call->callee->ultimate_alias_target () == outermost_caller (call);
}

/* Return the size to which the user lets NODE be inlined into itself.  */
static int
recursive_size_limit (cgraph_node *node)
{
  tree decl = node->decl;
  if (DECL_DECLARED_INLINE_P (decl))
    return opt_for_fn (decl, param_max_inline_recursive_depth) > 0
               ? opt_for_fn (decl, param_max_inline_insns_recursive)
               : 0;
  return opt_for_fn (decl, param_max_inline_recursive_depth_auto) > 0
             ? opt_for_fn (decl, param_max_inline_insns_recursive_auto)
             : 0;
}

/* A body cannot be copied while it changes, so CALL gets a clone of it.  */
static void
inline_into_itself (cgraph_edge *call, int *growth)
{
  cgraph_node *node = outermost_caller (call);
  cgraph_node *clone = node->create_clone (
      node->decl, node->count, false, vNULL, true, nullptr, nullptr, nullptr);
  for (cgraph_edge *e = clone->callees; e; e = e->next_callee)
    if (!e->inline_failed)
      compat_copy_inlined_nodes (e);
  call->redirect_callee (clone);
  inline_call (call, false, nullptr, growth, true);
  clone->remove_symbol_and_inline_clones ();
}

namespace
{

class greedy_inliner
{
public:
  greedy_inliner (const inlining_policy &policy, int64_t budget);
  ~greedy_inliner () { symtab->remove_edge_removal_hook (m_hook); }
  int run ();

private:
  double gain_of (cgraph_edge *call);
  void enqueue (cgraph_edge *call);
  void enqueue_calls (cgraph_node *node);
  bool can_afford (cgraph_edge *call);
  void try_call (cgraph_edge *call, double expected_gain);

  const inlining_policy &m_policy;
  /* The calls that wait, by number, and those numbers by gain.  */
  std::map<int, cgraph_edge *> m_calls;
  std::multimap<double, int, std::greater<double>> m_queue;
  std::map<cgraph_node *, int64_t> m_size_limits;
  int m_growth = 0;
  int64_t m_budget;
  cgraph_edge_hook_list *m_hook;
};

greedy_inliner::greedy_inliner (const inlining_policy &policy, int64_t budget)
    : m_policy (policy), m_budget (budget)
{
  auto forget = [] (cgraph_edge *call, void *self) {
    static_cast<greedy_inliner *> (self)->m_calls.erase (call->get_uid ());
  };
  m_hook = symtab->add_edge_removal_hook (forget, this);

  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (is_emitted (node) && policy.takes_calls (node))
      {
        m_size_limits[node] = grown_function_size (node, inlined_size (node));
        enqueue_calls (node);
      }
}

/* Return what inlining CALL would gain for its size, or 0 if it may not be. */
double
greedy_inliner::gain_of (cgraph_edge *call)
{
  if (!m_policy.wants (call) || would_peel_recursion (call)
      || inlining_obstacle (outermost_caller (call), call))
    return 0;
  sreal time_alone, time_inlined = estimate_edge_time (call, &time_alone);
  double saved = (time_alone - time_inlined).to_double ()
                 + ipa_call_summaries->get (call)->call_stmt_time;
  return m_policy.gain (call, saved, estimate_edge_growth (call));
}

void
greedy_inliner::enqueue (cgraph_edge *call)
{
  double gain = gain_of (call);
  if (gain <= m_policy.min_gain)
    return;
  m_calls[call->get_uid ()] = call;
  m_queue.emplace (gain, call->get_uid ());
}

void
greedy_inliner::enqueue_calls (cgraph_node *node)
{
  for (cgraph_edge *call = node->callees; call; call = call->next_callee)
    if (call->inline_failed)
      enqueue (call);
    else
      enqueue_calls (call->callee);
}

bool
greedy_inliner::can_afford (cgraph_edge *call)
{
  cgraph_node *caller = outermost_caller (call);
  int growth = estimate_edge_growth (call);
  int64_t limit = m_size_limits[caller];
  /* Without growth, no budget would end a recursion.  */
  if (calls_itself (call))
    limit = std::min<int64_t> (limit,
                               growth > 0 ? recursive_size_limit (caller) : 0);
  return growth <= params.max_hot_inline_insns && m_growth + growth <= m_budget
         && inlined_size (caller) + growth <= limit;
}

void
greedy_inliner::try_call (cgraph_edge *call, double expected_gain)
{
  /* The callee may have grown, or copies have taken some of the count.  */
  if (gain_of (call) < expected_gain)
    return enqueue (call);
  if (!can_afford (call))
    return;
  if (dump_enabled_p ())
    dump_printf_loc (MSG_OPTIMIZED_LOCATIONS, call->call_stmt,
                     "afdo: inlined %s into %s: %s, for a growth of %d\n",
                     call->callee->name (), outermost_caller (call)->name (),
                     m_policy.description, estimate_edge_growth (call));
  if (calls_itself (call))
    inline_into_itself (call, &m_growth);
  else
    inline_call (call, true, nullptr, &m_growth, true);
  enqueue_calls (call->callee);
}

int
greedy_inliner::run ()
{
  while (!m_queue.empty ())
    {
      std::pair<double, int> best = *m_queue.begin ();
      m_queue.erase (m_queue.begin ());
      auto found = m_calls.find (best.second);
      if (found != m_calls.end ())
        try_call (found->second, best.first);
    }
  return m_growth;
}

} // namespace

int
inline_greedily (const inlining_policy &policy, int64_t budget)
{
  int growth = greedy_inliner (policy, budget).run ();
  symtab->remove_unreachable_nodes (nullptr);
  return growth;
}
