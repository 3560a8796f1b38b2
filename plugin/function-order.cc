/* Have the linker put the hottest functions of all units together.
   SPDX-License-Identifier: GPL-3.0-or-later

   GNU ld and gold sort the sections .text.sorted.* by name.  Each doubling of
   the runs of a function's average byte has one, so a unit needs to know no
   other.  Within a section, functions stay in the order of their first runs,
   which keeps callers near their callees.  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"
#include "plugin/counts.h"
#include "plugin/function-order.h"

/* The function that is being written, and its section.  */
static struct
{
  unsigned decl_uid;
  char name[sizeof ".text.sorted.-2147483648"];
} chosen;

static decltype (targetm.asm_out.function_section) usual_section;

static section *
sorted_section (tree decl, node_frequency frequency, bool is_startup,
                bool is_exit)
{
  if (decl && chosen.name[0] && DECL_UID (decl) == chosen.decl_uid
      && frequency == NODE_FREQUENCY_HOT && !is_startup && !is_exit)
    return get_named_text_section (decl, chosen.name, nullptr);
  return usual_section (decl, frequency, is_startup, is_exit);
}

/* Return how often a byte of FUN runs, on average, but for its cold part.  */
static double
density (function *fun)
{
  double bytes = 1, runs = 0;
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    if (BB_PARTITION (bb) != BB_COLD_PARTITION)
      {
        double size = block_size (bb);
        bytes += size;
        runs += size * executions (bb->count);
      }
  return runs / bytes;
}

static void
choose_section (function *fun)
{
  chosen.decl_uid = DECL_UID (fun->decl);
  snprintf (chosen.name, sizeof chosen.name, ".text.sorted.%02d",
            clz_hwi ((unsigned HOST_WIDE_INT)density (fun)));
}

static bool
may_move (function *fun)
{
  return was_entered (fun) && flag_reorder_functions
         && !cgraph_node::get (fun->decl)->no_reorder;
}

/* Kernels and firmware have linker scripts of their own.  Linux's knows
   .text.hot, but would leave any other section out of its text.  */
static bool
is_freestanding ()
{
  for (unsigned i = 0; i < save_decoded_options_count; i++)
    {
      const cl_decoded_option &option = save_decoded_options[i];
      if (option.opt_index == OPT_nostdinc
          || (option.opt_index == OPT_ffreestanding && option.value))
        return true;
    }
  return false;
}

void
register_function_order_pass (const char *name)
{
  if (is_freestanding ())
    return;
  usual_section = targetm.asm_out.function_section;
  targetm.asm_out.function_section = sorted_section;
  add_rtl_pass (name, PASS_POS_INSERT_BEFORE, "alignments", 1,
                { "*afdo_section", may_move, choose_section });
}
