/* The compiler options that use a profile, and the plugin that they load.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/flags.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/util/plain-path.h"
#include "converter/util/programs.h"

#include <ctype.h>
#include <unistd.h>

/* Return the command by which COMPILER checks an empty file with OPTION, as an
   stb array.  */
static const char **
trial_command (const char *const *compiler, const char *option)
{
  const char *const rest[]
      = { option, "-fsyntax-only", "-xc", "/dev/null", NULL };
  const char **argv = NULL;
  while (*compiler)
    arrput (argv, *compiler++);
  memcpy (arraddnptr (argv, ARRAY_SIZE (rest)), rest, sizeof rest);
  return argv;
}

/* Return COMPILER's answer to OPTION, or null.  */
static char *
ask (const char *const *compiler, const char *option)
{
  AUTO_ARRAY const char **argv = trial_command (compiler, option);
  return program_answer (argv);
}

/* Return all that COMPILER says of OPTION, and set its exit *STATUS.  */
static char *
try_option (const char *const *compiler, const char *option, int *status)
{
  AUTO_ARRAY const char **argv = trial_command (compiler, option);
  return program_capture (argv, NULL, status);
}

/* For messages: the last word that is no option, as in "ccache gcc -m64".  */
static const char *
name_of (const char *const *compiler)
{
  const char *name = *compiler;
  while (*++compiler && **compiler != '-')
    name = *compiler;
  return name;
}

/* Return how to get a plugin for COMPILER.  It would be found at PLACE, unless
   that is null.  */
static char *
advice_for (const char *const *compiler, const char *place)
{
  AUTO_FREE char *script = program_own_part ("lib/afdo/build-plugin");
  AUTO_FREE char *folder = program_own_part ("lib/afdo");
  if (access (script, X_OK) == 0)
    return xasprintf ("run '%s%s %s'",
                      access (folder, W_OK) == 0 ? "" : "sudo ", script,
                      name_of (compiler));
  return xasprintf ("build one with 'make plugin TARGET_GCC=%s BUILD=DIR' in "
                    "gcc-afdo's source tree, and give "
                    "--plugin=DIR/plugin/afdo.so%s%s",
                    name_of (compiler), place ? " or copy it to " : "",
                    place ? place : "");
}

static struct error *
try_plugin (const char *const *compiler, const char *path)
{
  AUTO_FREE char *option = concat ("-fplugin=", path, NULL);
  int status;
  AUTO_FREE char *complaint = try_option (compiler, option, &status);
  if (status == 0)
    return NULL;
  AUTO_FREE char *advice = advice_for (compiler, NULL);
  return error_quoting (
      error_new ("%s: %s cannot load this plugin; %s.  It says:", path,
                 name_of (compiler), advice),
      complaint);
}

/* Set *PLUGIN to the first of the COUNT PLACES that COMPILER can load.  Return
   the error for the last one that exists, if there is none.  */
static struct error *
try_places (const char *const *compiler, const char *const *places,
            size_t count, char **plugin)
{
  struct error *err = NULL;
  for (size_t i = 0; i < count && !*plugin; i++)
    if (access (places[i], F_OK) == 0)
      {
        char *path = lrealpath (places[i]);
        error_free (err);
        err = try_plugin (compiler, path);
        if (err)
          free (path);
        else
          *plugin = path;
      }
  return err;
}

static struct error *
not_gcc_error (const char *const *compiler)
{
  int status;
  AUTO_FREE char *complaint
      = try_option (compiler, "-dumpfullversion", &status);
  return error_quoting (
      error_new ("%s: not a GCC that runs; name one with --gcc.  It says:",
                 name_of (compiler)),
      complaint);
}

static struct error *
search_plugin (const char *const *compiler, char **plugin)
{
  AUTO_FREE char *version = ask (compiler, "-dumpfullversion");
  AUTO_FREE char *machine = ask (compiler, "-dumpmachine");
  AUTO_FREE char *own = ask (compiler, "-print-file-name=plugin/afdo.so");
  if (!version || !machine || !own || !isdigit ((unsigned char)*version))
    return not_gcc_error (compiler);

  AUTO_FREE char *part
      = concat ("lib/afdo/gcc-", version, "-", machine, "/afdo.so", NULL);
  AUTO_FREE char *installed = program_own_part (part);
  AUTO_FREE char *just_built = program_own_part ("plugin/afdo.so");
  /* GCC echoes a name that it cannot find.  */
  const char *const places[]
      = { installed, just_built, *own == '/' ? own : "" };
  struct error *err
      = try_places (compiler, places, ARRAY_SIZE (places), plugin);
  if (err || *plugin)
    return err;
  AUTO_FREE char *advice = advice_for (compiler, installed);
  return error_new ("%s: no plugin for GCC %s; %s", name_of (compiler),
                    version, advice);
}

struct error *
flags_find_plugin (const char *const *compiler, const char *chosen,
                   char **plugin)
{
  *plugin = NULL;
  if (!chosen)
    return search_plugin (compiler, plugin);
  if (access (chosen, R_OK) != 0)
    return error_from_errno (chosen, "read");
  return try_places (compiler, &chosen, 1, plugin);
}

struct error *
flags_check (const struct flags *flags)
{
  bool has_arguments
      = flags->probes || flags->no_dependency || flags->excluded;
  if (!flags->plugin || !has_arguments
      || strcmp (lbasename (flags->plugin), "afdo.so") == 0)
    return NULL;
  return error_new ("%s: GCC passes arguments to the plugin only if its file "
                    "is named afdo.so; rename it",
                    flags->plugin);
}

static void
write_path_option (const char *option, const char *path, FILE *stream)
{
  AUTO_FREE char *word = path_for_shell (path);
  fprintf (stream, "%s%s", option, word);
}

void
flags_write (const struct flags *flags, FILE *stream)
{
  /* Folding identical functions would credit all their samples to one.  */
  if (!flags->profile || flags->recordable)
    fputs (flags->plugin ? "-g -fno-ipa-icf " : "-g -fno-ipa-icf", stream);
  if (flags->plugin)
    write_path_option ("-fplugin=", flags->plugin, stream);
  if (flags->profile)
    write_path_option (" -fauto-profile=", flags->profile, stream);
  if (flags->probes)
    fputs (" -fplugin-arg-afdo-probes", stream);
  if (flags->no_dependency)
    fputs (" -fplugin-arg-afdo-no-deps", stream);
  ARRAY_FOR_EACH (folder, flags->excluded)
    write_path_option (" -fplugin-arg-afdo-exclude=", *folder, stream);
  putc ('\n', stream);
}
