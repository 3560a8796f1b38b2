/* Inline the hot calls that are too large for GCC, by gain for each byte.
   SPDX-License-Identifier: GPL-3.0-or-later

   GCC's limits on the size of a callee hardly depend on how often it is
   called.  This follows its inliner, which at the link cannot bear to find
   anything inlined.  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"
#include "plugin/arguments.h"
#include "plugin/flags.h"
#include "plugin/growth.h"
#include "plugin/hot-inlining.h"
#include "plugin/inlinable.h"
#include "plugin/program-summary.h"
#include "plugin/thresholds.h"

/* The link does not know all the options of a unit.  */
static const char ALLOWED_ATTRIBUTE[] = "afdo inline";

void
allow_hot_inlining (tree decl)
{
  if (opt_for_fn (decl, optimize) >= 2 && !opt_for_fn (decl, optimize_size)
      && opt_for_fn (decl, flag_inline_functions)
      && opt_for_fn (decl, flag_inline_small_functions)
      && !lookup_attribute ("optimize", DECL_ATTRIBUTES (decl))
      && !user_limits_inlining ()
      && !global_options_set.x_param_inline_unit_growth)
    DECL_ATTRIBUTES (decl) = tree_cons (get_identifier (ALLOWED_ATTRIBUTE),
                                        NULL_TREE, DECL_ATTRIBUTES (decl));
}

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
is_recursive (const cgraph_edge *call)
{
  tree callee = call->callee->ultimate_alias_target ()->decl;
  for (; call->caller->inlined_to; call = call->caller->callers)
    if (call->caller->decl == callee)
      return true;
  return call->caller->decl == callee;
}

static bool
is_candidate (cgraph_edge *call)
{
  return (call->inline_failed == CIF_MAX_INLINE_INSNS_AUTO_LIMIT
          || call->inline_failed == CIF_MAX_INLINE_INSNS_SINGLE_LIMIT
          || call->inline_failed == CIF_INLINE_UNIT_GROWTH_LIMIT)
         && is_hot (call->count) && !is_recursive (call)
         && !inlining_obstacle (outermost_caller (call), call);
}

static double
inlining_gain (cgraph_edge *call)
{
  sreal time_alone, time_inlined = estimate_edge_time (call, &time_alone);
  double saved = (time_alone - time_inlined).to_double ()
                 + ipa_call_summaries->get (call)->call_stmt_time;
  return gain_for_size (call->count, saved, estimate_edge_growth (call));
}

namespace
{

class hot_inliner
{
public:
  hot_inliner ();
  ~hot_inliner () { symtab->remove_edge_removal_hook (m_hook); }
  void run ();

private:
  void enqueue (cgraph_edge *call);
  void enqueue_calls (cgraph_node *node);
  bool can_afford (cgraph_edge *call);
  void try_call (cgraph_edge *call, double expected_gain);

  /* The calls that wait, by number, and those numbers by gain.  */
  std::map<int, cgraph_edge *> m_calls;
  std::multimap<double, int, std::greater<double>> m_queue;
  std::map<cgraph_node *, int64_t> m_size_limits;
  int m_growth = 0;
  int64_t m_budget;
  cgraph_edge_hook_list *m_hook;
};

hot_inliner::hot_inliner ()
{
  auto forget = [] (cgraph_edge *call, void *self) {
    static_cast<hot_inliner *> (self)->m_calls.erase (call->get_uid ());
  };
  m_hook = symtab->add_edge_removal_hook (forget, this);

  int64_t unit_size = 0;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    {
      if (node->inlined_to || DECL_EXTERNAL (node->decl))
        continue;
      int64_t size = inlined_size (node);
      unit_size += size;
      if (!lookup_attribute (ALLOWED_ATTRIBUTE, DECL_ATTRIBUTES (node->decl)))
        continue;
      m_size_limits[node] = grown_function_size (node, size);
      enqueue_calls (node);
    }
  m_budget = std::max<int64_t> (unit_size * params.hot_growth_percent / 100,
                                params.min_hot_growth);
}

void
hot_inliner::enqueue (cgraph_edge *call)
{
  double gain = is_candidate (call) ? inlining_gain (call) : 0;
  if (gain <= params.min_gain_for_size)
    return;
  m_calls[call->get_uid ()] = call;
  m_queue.emplace (gain, call->get_uid ());
}

void
hot_inliner::enqueue_calls (cgraph_node *node)
{
  for (cgraph_edge *call = node->callees; call; call = call->next_callee)
    if (call->inline_failed)
      enqueue (call);
    else
      enqueue_calls (call->callee);
}

bool
hot_inliner::can_afford (cgraph_edge *call)
{
  cgraph_node *caller = outermost_caller (call);
  int growth = estimate_edge_growth (call);
  return growth <= params.max_hot_inline_insns && m_growth + growth <= m_budget
         && inlined_size (caller) + growth <= m_size_limits[caller];
}

void
hot_inliner::try_call (cgraph_edge *call, double expected_gain)
{
  if (!is_candidate (call) || !can_afford (call))
    return;
  /* The callee may have grown, or copies have taken some of the count.  */
  double gain = inlining_gain (call);
  if (gain < expected_gain)
    return enqueue (call);
  if (dump_enabled_p ())
    dump_printf_loc (
        MSG_OPTIMIZED_LOCATIONS, call->call_stmt,
        "afdo: inlined %s into %s: a hot call, for a growth of %d\n",
        call->callee->name (), outermost_caller (call)->name (),
        estimate_edge_growth (call));
  inline_call (call, true, nullptr, &m_growth, true);
  enqueue_calls (call->callee);
}

void
hot_inliner::run ()
{
  while (!m_queue.empty ())
    {
      std::pair<double, int> best = *m_queue.begin ();
      m_queue.erase (m_queue.begin ());
      auto found = m_calls.find (best.second);
      if (found != m_calls.end ())
        try_call (found->second, best.first);
    }
}

} // namespace

static void
lower_limits (gcc_options &options, gcc_options &set)
{
  auto lower = [] (int &limit, int most) { limit = std::min (limit, most); };
  lower (options.x_param_max_inline_insns_auto,
         params.sampled_inline_insns_auto);
  lower (options.x_param_max_inline_insns_single,
         params.sampled_inline_insns_single);
  /* The inliner is told that all calls are hot, and would take that for a
     hint to raise its limits.  */
  if (!set.x_param_inline_heuristics_hint_percent)
    options.x_param_inline_heuristics_hint_percent = 100;
}

/* Leave GCC's inliner only the small callees, which pay in any work.  */
static void
restrain_inliner ()
{
  keep_unit_within_budget ();
  if (user_limits_inlining ())
    return;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (lookup_attribute (ALLOWED_ATTRIBUTE, DECL_ATTRIBUTES (node->decl)))
      change_options (node->decl, lower_limits);
}

static void
inline_hot_calls ()
{
  if (user_limits_inlining ())
    return;
  hot_inliner ().run ();
  symtab->remove_unreachable_nodes (nullptr);
}

void
register_hot_inlining_pass (const char *name)
{
  add_ipa_pass (name, PASS_POS_INSERT_BEFORE, "inline",
                { "*afdo_limits", OPTGROUP_NONE, restrain_inliner });
  add_ipa_pass (name, PASS_POS_INSERT_AFTER, "inline",
                { "afdo_inline", OPTGROUP_INLINE, inline_hot_calls });
}
