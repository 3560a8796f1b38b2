/* Stamp each block with a probe, as soon as there is a control-flow graph.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"
#include "plugin/arguments.h"
#include "plugin/probes.h"

static bool probes_are_borrowed;

void
borrow_probes ()
{
  probes_are_borrowed = !arguments.probes;
}

uint32_t
probe_number (const gimple *stmt, probed_function *function)
{
  if (!gimple_debug_begin_stmt_p (stmt))
    return 0;
  expanded_location where = expand_location (gimple_location (stmt));
  return probe_parse_file (where.file, function) ? where.line : 0;
}

bool
is_borrowed_probe (const gimple *stmt)
{
  probed_function function;
  return probes_are_borrowed && probe_number (stmt, &function);
}

static void
stamp_blocks (function *fun)
{
  probed_function probed
      = { (uint32_t)DECL_SOURCE_LINE (fun->decl),
          std::max (coverage_compute_cfg_checksum (fun), 1U) };
  /* The line table keeps the name.  */
  linemap_add (line_table, LC_ENTER, false, probe_file_name (probed), 1);
  linenum_type number = 0;
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    {
      location_t where = linemap_line_start (line_table, ++number, 0);
      gimple_stmt_iterator gsi = gsi_after_labels (bb);
      /* Nothing may come before the call to which an abnormal edge leads.  */
      if (!bb_has_abnormal_pred (bb) || gsi_end_p (gsi)
          || !is_gimple_call (gsi_stmt (gsi))
          || !(gimple_call_internal_p (gsi_stmt (gsi))
               || gimple_call_flags (gsi_stmt (gsi)) & ECF_RETURNS_TWICE))
        gsi_insert_before (
            &gsi,
            gimple_build_debug_begin_stmt (DECL_INITIAL (fun->decl), where),
            GSI_SAME_STMT);
    }
  linemap_add (line_table, LC_LEAVE, false, nullptr, 0);
}

static bool
wants_probes (function *fun)
{
  return (arguments.probes || probes_are_borrowed)
         && MAY_HAVE_DEBUG_MARKER_STMTS && fun->debug_nonbind_markers;
}

static void
check_debug_info (void *, void *)
{
  if (!optimize || debug_info_level < DINFO_LEVEL_NORMAL)
    inform (UNKNOWN_LOCATION,
            "probes live in the debug information of optimized code; add "
            "%<-O2 -g%> to a build that is to be recorded");
}

void
register_probe_pass (const char *plugin_name)
{
  add_function_pass (plugin_name, PASS_POS_INSERT_AFTER, "cfg", 1,
                     { "afdo_probes", wants_probes, stamp_blocks });
  if (arguments.probes)
    register_callback (plugin_name, PLUGIN_START_UNIT, check_debug_info,
                       nullptr);
}
