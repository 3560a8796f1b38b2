/* Make the profile a proper input of the build.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "cpplib.h"

#include "plugin/reproducible.h"

/* Only the C family has these, and GCC installs no header for the second.  */
extern cpp_reader *parse_in;
void deps_add_dep (mkdeps *, const char *);

/* GCC does not escape these, and Make then rejects the whole makefile.  */
static const char make_syntax[] = ":;|\n";

static void
add_dependency (void * /*event_data*/, void *user_data)
{
  mkdeps *deps = cpp_get_deps (parse_in);
  if (!deps)
    return;
  const char *path = static_cast<const char *> (user_data);
  /* A warning would stop a build that has -Werror.  */
  if (const char *special = strpbrk (path, make_syntax))
    inform (UNKNOWN_LOCATION,
            "the dependency file leaves out %qs, because Make cannot read a "
            "name with %qc; use another path, or %<afdo flags --no-deps%>",
            path, *special);
  else
    deps_add_dep (deps, path);
}

void
depend_on_profile (const char *plugin_name, const char *path)
{
  /* This event comes in the C family only, after the main file has taken first
     place in the list, and even when GCC only preprocesses.  */
  register_callback (plugin_name, PLUGIN_PRAGMAS, add_dependency,
                     const_cast<char *> (path));
}

static bool
should_hide (const cl_decoded_option &option, const plugin_name_args *plugin)
{
  const std::string prefix = std::string (plugin->base_name) + "-";
  switch (option.opt_index)
    {
    case OPT_fauto_profile:
    case OPT_fauto_profile_:
      return true;
    case OPT_fplugin_:
      return strcmp (option.arg, plugin->full_name) == 0
             || strcmp (option.arg, plugin->base_name) == 0;
    case OPT_fplugin_arg_:
      /* Probes change the meaning of the debug information.  */
      return startswith (option.arg, prefix.c_str ())
             && option.arg != prefix + "probes";
    default:
      return false;
    }
}

void
hide_options (const plugin_name_args *plugin)
{
  /* GCC has acted on the options by now.  */
  for (unsigned i = 0; i < save_decoded_options_count; i++)
    if (should_hide (save_decoded_options[i], plugin))
      save_decoded_options[i].opt_index = OPT_SPECIAL_ignore;
}
