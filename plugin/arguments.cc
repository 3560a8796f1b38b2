/* Parse and list the plugin's arguments.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/arguments.h"

extern "C"
{
#include "common/util/error.h"
}

plugin_arguments arguments;

struct argument_spec
{
  const char *key;
  const char *value_name; /* Of its optional value; null if it takes none.  */
  const char **result;
  const char *help;
};

static const argument_spec specs[] = {
  { "summary", "DIR", &arguments.summary,
    "write how the profile matched to a *.afdo.json file" },
  { "graph", "DIR", &arguments.graph,
    "write the counted flow graphs to a *.afdo.dot file" },
  { "no-deps", nullptr, &arguments.no_deps,
    "keep the profile out of dependency files" },
  { "probes", nullptr, &arguments.probes,
    "mark each block in the debug information of a build to be recorded" },
  { "no-replay", nullptr, &arguments.no_replay,
    "leave all inlining and call promotion to GCC's later passes" },
  { "no-recovery", nullptr, &arguments.no_recovery,
    "do not look for code that was edited, moved or renamed" },
  { "compact", nullptr, &arguments.compact,
    "keep the code small, as -fprofile-use does, at some cost in speed" },
};

static bool
set_param (const char *setting)
{
  if (strcmp (setting, "help") == 0)
    {
      params_print (PARAM_PLUGIN, stderr);
      return true;
    }
  struct error *err = params_set (PARAM_PLUGIN, setting);
  if (!err)
    return true;
  error ("%s", err->message);
  error_free (err);
  return false;
}

static std::vector<std::string> excluded_paths;

static bool
exclude (const char *plugin, const char *path)
{
  if (!path || !*path)
    {
      error ("%<-fplugin-arg-%s-exclude%> takes a directory", plugin);
      return false;
    }
  excluded_paths.push_back (path);
  return true;
}

/* Return the real name of PATH, with one slash after it.  */
static std::string
real_prefix (const char *path)
{
  char *real = lrealpath (path);
  std::string prefix = real;
  free (real);
  return prefix.empty () || prefix.back () != '/' ? prefix + '/' : prefix;
}

bool
unit_is_excluded ()
{
  for (const std::string &path : excluded_paths)
    if (startswith (real_prefix (main_input_filename).c_str (),
                    real_prefix (path.c_str ()).c_str ()))
      return true;
  return false;
}

static bool
parse_argument (const char *plugin, const plugin_argument &argument)
{
  if (strcmp (argument.key, "param") == 0)
    return set_param (argument.value ? argument.value : "");
  if (strcmp (argument.key, "exclude") == 0)
    return exclude (plugin, argument.value);
  for (const argument_spec &spec : specs)
    if (strcmp (argument.key, spec.key) == 0)
      {
        if (argument.value && !spec.value_name)
          {
            error ("%<-fplugin-arg-%s-%s%> takes no value", plugin, spec.key);
            return false;
          }
        *spec.result = argument.value ? argument.value : "";
        return true;
      }
  error ("unknown argument %<-fplugin-arg-%s-%s%>; %<--help -v%> lists the "
         "arguments",
         plugin, argument.key);
  return false;
}

bool
parse_arguments (const plugin_name_args *info)
{
  bool ok = true;
  /* INFO has them too, but GCC cuts a character off a value for each "=" in
     it.  */
  const std::string prefix = std::string (info->base_name) + "-";
  for (unsigned i = 0; i < save_decoded_options_count; i++)
    {
      const cl_decoded_option &option = save_decoded_options[i];
      if (option.opt_index != OPT_fplugin_arg_
          || !startswith (option.arg, prefix.c_str ()))
        continue;
      plugin_argument argument = { xstrdup (option.arg + prefix.size ()), {} };
      if (char *equals = strchr (argument.key, '='))
        {
          *equals = '\0';
          argument.value = equals + 1;
        }
      ok &= parse_argument (info->base_name, argument);
    }
  return ok;
}

const char *
arguments_help ()
{
  std::string help = "Reads the profile of -fauto-profile=FILE in place of "
                     "GCC's own reader.  Arguments:";
  for (const argument_spec &spec : specs)
    {
      help += std::string ("\n      -fplugin-arg-afdo-") + spec.key;
      if (spec.value_name)
        help += std::string ("[=") + spec.value_name + "]";
      help += std::string ("\n          ") + spec.help;
    }
  help += "\n      -fplugin-arg-afdo-exclude=DIR"
          "\n          compile the sources in DIR as without a profile"
          "\n      -fplugin-arg-afdo-param=NAME=VALUE"
          "\n          set a parameter, for an experiment; 'help' lists them";
  return xstrdup (help.c_str ());
}
