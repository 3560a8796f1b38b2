/* Keep divisions by constants fast in code that the profile calls cold.
   SPDX-License-Identifier: GPL-3.0-or-later

   In a cold block GCC emits a divide instruction, which saves a few bytes and
   is several times slower than a multiplication.  An edit that we cannot see,
   another -D option or another input can make that block hot.  */

#include "plugin/gcc-compat.h"

#include "plugin/division.h"

/* More than any sequence of multiplications and shifts costs.  */
static const int PENALTY = COSTS_N_INSNS (100);

/* Add COST to that of each division when optimizing for size.  */
static void
add_division_cost (target_expmed *costs, int cost)
{
  opt_scalar_int_mode mode;
  FOR_EACH_MODE_IN_CLASS (mode, MODE_INT)
  {
    *expmed_op_cost_ptr (&costs->x_sdiv_cost, false, mode.require ()) += cost;
    *expmed_op_cost_ptr (&costs->x_udiv_cost, false, mode.require ()) += cost;
  }
}

static void
before_pass (void *pass, void *)
{
  /* Each set of target options has its own.  */
  static target_expmed *changed;
  if (changed)
    add_division_cost (changed, -PENALTY);
  changed = nullptr;
  if (strcmp (static_cast<opt_pass *> (pass)->name, "expand") == 0
      && profile_status_for_fn (cfun) == PROFILE_READ && !optimize_size
      && !lookup_attribute ("cold", DECL_ATTRIBUTES (cfun->decl)))
    {
      changed = this_target_expmed;
      add_division_cost (changed, PENALTY);
    }
}

void
keep_divisions_fast (const char *plugin_name)
{
  register_callback (plugin_name, PLUGIN_PASS_EXECUTION, before_pass, nullptr);
}
