/* GCC's limits on what inlining may add, which replay shares with its inliner.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/arguments.h"
#include "plugin/flags.h"
#include "plugin/growth.h"

int
function_size (cgraph_node *node)
{
  const ipa_size_summary *size = ipa_size_summaries->get (node);
  return size ? size->self_size : 0;
}

int64_t
unit_size ()
{
  int64_t sum = 0;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (!DECL_EXTERNAL (node->decl))
      sum += function_size (node);
  return sum;
}

static int64_t
grown (int64_t size, int percent)
{
  return size + size * percent / 100;
}

int64_t
grown_function_size (cgraph_node *node, int64_t size)
{
  return std::max<int64_t> (
      opt_for_fn (node->decl, param_large_function_insns),
      grown (size, opt_for_fn (node->decl, param_large_function_growth)));
}

int64_t
function_size_limit (cgraph_node *node)
{
  return grown_function_size (node, function_size (node));
}

int64_t
unit_size_limit ()
{
  return grown (std::max<int64_t> (unit_size (), param_large_unit_insns),
                param_inline_unit_growth);
}

/* Lower PERCENT to what takes SIZE to LIMIT.  */
static void
lower_growth (int &percent, int64_t size, int64_t limit)
{
  /* The inliner takes the best calls first, and replay has not seen those that
     the recorded binary left alone, so leave it a little.  */
  percent = (int)std::max<int64_t> ((limit - size) * 100 / size,
                                    percent / params.spare_growth_divisor);
}

void
keep_function_within (cgraph_node *node, int64_t limit)
{
  if (function_size_limit (node) > limit)
    change_options (node->decl, [&] (gcc_options &options, gcc_options &) {
      lower_growth (options.x_param_large_function_growth,
                    function_size (node), limit);
    });
}

/* With a space, it cannot be written in a source.  */
static const char REPLAYED_ATTRIBUTE[] = "afdo replayed";

void
note_replayed_growth (tree decl, int growth)
{
  if (growth > 0)
    DECL_ATTRIBUTES (decl) = tree_cons (
        get_identifier (REPLAYED_ATTRIBUTE),
        build_tree_list (NULL_TREE, build_int_cst (integer_type_node, growth)),
        DECL_ATTRIBUTES (decl));
}

static int64_t
replayed_growth (tree decl)
{
  tree note = lookup_attribute (REPLAYED_ATTRIBUTE, DECL_ATTRIBUTES (decl));
  return note ? tree_to_shwi (TREE_VALUE (TREE_VALUE (note))) : 0;
}

void
keep_unit_within_budget ()
{
  int64_t size = 0, replayed = 0;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (!node->inlined_to && inline_account_function_p (node))
      {
        size += function_size (node);
        replayed += replayed_growth (node->decl);
      }
  change_all_options ([&] (gcc_options &options, gcc_options &set) {
    int &percent = options.x_param_inline_unit_growth;
    const int64_t least = std::max (options.x_param_large_unit_insns, 1);
    double share
        = set.x_param_inline_unit_growth ? 1 : params.unit_growth_share;
    lower_growth (
        percent, std::max (size, least),
        grown (std::max (size - replayed, least), (int)(percent * share)));
  });
}
