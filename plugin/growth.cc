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
function_size_limit (cgraph_node *node)
{
  return std::max<int64_t> (
      opt_for_fn (node->decl, param_large_function_insns),
      grown (function_size (node),
             opt_for_fn (node->decl, param_large_function_growth)));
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

void
keep_unit_within (int64_t limit)
{
  /* At the link, the unit is the whole program.  */
  if (flag_generate_lto || unit_size_limit () <= limit)
    return;
  const int64_t size = unit_size ();
  change_all_options ([&] (gcc_options &options, gcc_options &) {
    lower_growth (options.x_param_inline_unit_growth, size, limit);
  });
}
