/* Keep the warnings that depend on optimization from stopping a build.
   SPDX-License-Identifier: GPL-3.0-or-later

   Other inlining, unrolling and jump threading give other warnings, most of
   them about paths that never run.  Nobody can clear a program of those for
   every profile to come.  */

#include "plugin/gcc-compat.h"

#include "plugin/warnings.h"

static void
demote (diagnostic_t &severity)
{
  if (severity == DK_ERROR)
    severity = DK_WARNING;
}

static void
before_pass (void *pass, void *)
{
  static bool done;
  /* The passes before this one see the code as it was written.  The link has
     compared the units' declarations before its first.  */
  if (done
      || (!in_lto_p
          && strcmp (static_cast<opt_pass *> (pass)->name, "opt_local_passes")
                 != 0))
    return;
  done = true;
  COMPAT_WERROR = false;
  for (unsigned i = 0; i < cl_options_count; i++)
    demote (COMPAT_SEVERITIES[i]);
  for (int i = 0; i < COMPAT_N_PRAGMAS; i++)
    demote (COMPAT_PRAGMAS[i].kind);
}

void
tolerate_late_warnings (const char *plugin_name)
{
  register_callback (plugin_name, PLUGIN_PASS_EXECUTION, before_pass, nullptr);
}
