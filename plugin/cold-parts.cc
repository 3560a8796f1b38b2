/* Split the cold blocks out of inline functions and templates too.
   SPDX-License-Identifier: GPL-3.0-or-later

   GCC's refusal dates from .gnu.linkonce, where a function had one section.
   In an ELF section group, the cold part and its exception table are kept or
   dropped with the rest.  */

#include "plugin/gcc-compat.h"

#include "plugin/cold-parts.h"
#include "plugin/counts.h"

/* Whether only its group keeps "bbpart" from the hot function FUN.  */
static bool
is_splittable_comdat (function *fun)
{
  cgraph_node *node = cgraph_node::get (fun->decl);
  return HAVE_COMDAT_GROUP && node->get_comdat_group ()
         && node->implicit_section && flag_reorder_blocks_and_partition
         && flag_reorder_functions && optimize && was_entered (fun)
         && optimize_function_for_speed_p (fun)
         && node->frequency == NODE_FREQUENCY_HOT
         && !lookup_attribute ("naked", DECL_ATTRIBUTES (fun->decl));
}

static void
override_gate (void *gate, void *)
{
  if (strcmp (current_pass->name, "bbpart") == 0
      && is_splittable_comdat (cfun))
    *static_cast<bool *> (gate) = true;
}

void
split_comdat_functions (const char *plugin_name)
{
  register_callback (plugin_name, PLUGIN_OVERRIDE_GATE, override_gate,
                     nullptr);
}
