/* Being loaded by another GCC than the one that we were built for.  After an
   upgrade of GCC, configured builds still name the old plugin.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin-version.h"

#include "plugin/other-compiler.h"

#include <dirent.h>
#include <dlfcn.h>

/* GCC's own check also compares the configure line, which some builds of GCC
   do not have right in their headers.  The number of options tells apart the
   compilers for two targets.  */
bool
is_our_compiler (const plugin_gcc_version *version)
{
  return strcmp (version->basever, gcc_version.basever) == 0
         && strcmp (version->datestamp, gcc_version.datestamp) == 0
         && cl_options_count == N_OPTS;
}

/* For the plugins beside this one to ask.  */
extern "C" __attribute__ ((visibility ("default"))) bool
afdo_plugin_fits (const plugin_gcc_version *version)
{
  return is_our_compiler (version);
}

/* Return the folder that has "make install"'s plugins, if PLUGIN is one of
   those.  */
static char *
installation_of (const char *plugin)
{
  char *folder = lrealpath (plugin);
  for (int i = 0; i < 2; i++)
    if (char *slash = strrchr (folder, '/'))
      *slash = '\0';
  char *script = concat (folder, "/build-plugin", NULL);
  bool is_installed = access (script, X_OK) == 0;
  free (script);
  if (is_installed)
    return folder;
  free (folder);
  return nullptr;
}

/* Return the entry point of the plugin at PATH, if that is for VERSION.  */
static plugin_init_func
load_if_fitting (const char *path, const plugin_gcc_version *version)
{
  void *library = dlopen (path, RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return nullptr;
  auto fits
      = (decltype (&afdo_plugin_fits))dlsym (library, "afdo_plugin_fits");
  if (fits && fits (version))
    return (plugin_init_func)dlsym (library, "plugin_init");
  dlclose (library);
  return nullptr;
}

static plugin_init_func
find_fitting_plugin (const char *folder, const plugin_gcc_version *version)
{
  DIR *directory = opendir (folder);
  if (!directory)
    return nullptr;
  char *prefix = concat ("gcc-", version->basever, "-", NULL);
  plugin_init_func init = nullptr;
  for (const dirent *entry; !init && (entry = readdir (directory));)
    if (startswith (entry->d_name, prefix))
      {
        char *path = concat (folder, "/", entry->d_name, "/afdo.so", NULL);
        init = load_if_fitting (path, version);
        free (path);
      }
  free (prefix);
  closedir (directory);
  return init;
}

/* Return how to get a plugin for the running compiler.  */
static char *
advice (const char *installation)
{
  const char *driver = getenv ("COLLECT_GCC");
  if (!driver)
    driver = "COMPILER";
  if (!installation)
    return xasprintf ("build one for it with 'make plugin TARGET_GCC=%s "
                      "BUILD=DIR'",
                      driver);
  return xasprintf ("run '%s%s/build-plugin %s'",
                    access (installation, W_OK) == 0 ? "" : "sudo ",
                    installation, driver);
}

int
hand_over (plugin_name_args *info, plugin_gcc_version *version)
{
  char *installation = installation_of (info->full_name);
  plugin_init_func init
      = installation ? find_fitting_plugin (installation, version) : nullptr;
  if (!init)
    {
      char *next_step = advice (installation);
      error ("%qs was built for GCC %s (%s), but this is GCC %s (%s)%s; %s",
             info->full_name, gcc_version.basever, gcc_version.datestamp,
             version->basever, version->datestamp,
             strcmp (version->basever, gcc_version.basever) == 0
                     && cl_options_count != N_OPTS
                 ? " for another target"
                 : "",
             next_step);
      free (next_step);
    }
  free (installation);
  return init ? init (info, version) : 1;
}
