/* afdo flags: print the compiler options that use a profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/profile-file.h"
#include "common/util/base.h"
#include "converter/build/flags.h"
#include "converter/cmd/subcommand.h"
#include "converter/util/plain-path.h"

#include <unistd.h>

enum
{
  KEY_GCC = 256,
  KEY_PLUGIN,
  KEY_RELATIVE,
  KEY_FOR_RECORDING,
  KEY_PROBES,
  KEY_NO_DEPS,
  KEY_EXCLUDE,
  KEY_PRINT_PLUGIN
};

static struct
{
  const char *compiler, *plugin, *profile;
  const char *base;      /* The directory that paths start from, or null.  */
  const char **excluded; /* An stb array.  */
  bool for_recording, probes, no_dependency, print_plugin;
} request = { .compiler = "gcc" };

static const struct argp_option options[] = {
  { "gcc", KEY_GCC, "CC", 0, "Print the options for CC (default: gcc)", 0 },
  { "plugin", KEY_PLUGIN, "FILE", 0, "Use this build of the plugin", 0 },
  { "relative", KEY_RELATIVE, "DIR", OPTION_ARG_OPTIONAL,
    "Print paths for a compiler that runs in DIR (default: here)", 0 },
  { "for-recording", KEY_FOR_RECORDING, NULL, 0,
    "Print the options for the build that is to be recorded", 0 },
  { "probes", KEY_PROBES, NULL, 0, "Mark the code with probes", 0 },
  { "no-deps", KEY_NO_DEPS, NULL, 0,
    "Keep the profile out of dependency files", 0 },
  { "exclude", KEY_EXCLUDE, "DIR", 0,
    "Compile the sources in DIR as without a profile; may be repeated", 0 },
  { "print-plugin", KEY_PRINT_PLUGIN, NULL, 0,
    "Print only the path of the plugin", 0 },
  { 0 }
};

static void
check_arguments (struct argp_state *state)
{
  if (request.print_plugin && (request.profile || request.for_recording))
    argp_error (state, "--print-plugin takes no profile or --for-recording");
  if (!request.print_plugin
      && request.for_recording == (request.profile != NULL))
    argp_error (state, "give either a profile or --for-recording");
  if (request.profile && strcmp (request.profile, "-") == 0)
    argp_error (state, "the compiler needs the profile in a file");
  if (request.for_recording && request.no_dependency)
    argp_error (state, "--no-deps conflicts with --for-recording");
  if (request.for_recording && request.excluded)
    argp_error (state, "--exclude conflicts with --for-recording");
}

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  switch (key)
    {
    case KEY_GCC:
      if (!arg[strspn (arg, " \t")])
        argp_error (state, "--gcc takes the name of a compiler");
      request.compiler = arg;
      break;
    case KEY_PLUGIN:
      request.plugin = arg;
      break;
    case KEY_RELATIVE:
      request.base = arg ? arg : ".";
      break;
    case KEY_FOR_RECORDING:
      request.for_recording = true;
      break;
    case KEY_PROBES:
      request.probes = true;
      break;
    case KEY_NO_DEPS:
      request.no_dependency = true;
      break;
    case KEY_EXCLUDE:
      arrput (request.excluded, arg);
      break;
    case KEY_PRINT_PLUGIN:
      request.print_plugin = true;
      break;
    case ARGP_KEY_ARG:
      if (request.profile)
        argp_error (state, "give one profile; 'afdo merge' joins several");
      request.profile = arg;
      break;
    case ARGP_KEY_END:
      check_arguments (state);
      break;
    default:
      return ARGP_ERR_UNKNOWN;
    }
  return 0;
}

/* Return the way to the absolute PATH from the directory BASE.  It has a
   slash, or GCC would look for a plugin of that name elsewhere.  */
static char *
relative_path (const char *path, const char *base)
{
  AUTO_FREE char *inside = concat (base, "/.", NULL);
  AUTO_FREE char *from = path_absolute (inside);
  size_t shared = 0;
  for (size_t i = 0; from[i] && from[i] == path[i]; i++)
    if (from[i] == '/')
      shared = i + 1;
  char *way = xstrdup (path + shared);
  for (const char *c = from + shared; *c; c++)
    if (*c == '/')
      way = reconcat (way, "../", way, NULL);
  return strchr (way, '/') ? way : reconcat (way, "./", way, NULL);
}

/* Return the name to print for PATH, which may be null.  */
static char *
printed_path (const char *path, const char *base)
{
  if (!path)
    return NULL;
  AUTO_FREE char *absolute = path_absolute (path);
  char *printed = base ? relative_path (absolute, base) : xstrdup (absolute);
  if (path_is_plain (printed))
    return printed;
  char *link;
  struct error *err = plain_link_to (absolute, &link);
  if (err)
    {
      command_note (
          "warning: %s; so %s works only through 'eval' or in a Makefile; set "
          "XDG_CACHE_HOME to a directory with a plain name",
          err->message, printed);
      error_free (err);
      return printed;
    }
  free (printed);
  return link;
}

static struct error *
check_inputs (void)
{
  if (request.base && access (request.base, F_OK) != 0)
    return error_from_errno (request.base, "find");
  ARRAY_FOR_EACH (folder, request.excluded)
    if (access (*folder, F_OK) != 0)
      return error_from_errno (*folder, "find");
  SCOPED (profile_reader) reader = { 0 };
  return request.profile ? profile_reader_init (&reader, request.profile)
                         : NULL;
}

static struct error *
print_options (const char *plugin_path)
{
  AUTO_FREE char *plugin = printed_path (plugin_path, request.base);
  AUTO_FREE char *profile = printed_path (request.profile, request.base);
  char **excluded = NULL;
  ARRAY_FOR_EACH (folder, request.excluded)
    arrput (excluded, printed_path (*folder, request.base));
  const struct flags flags = { .plugin = plugin,
                               .excluded = excluded,
                               .profile = profile,
                               .probes = request.probes,
                               .no_dependency = request.no_dependency };
  struct error *err = flags_check (&flags);
  if (!err)
    flags_write (&flags, stdout);
  ARRAY_FREE_ALL (excluded);
  return err;
}

static struct error *
print_flags (void)
{
  struct error *err = check_inputs ();
  AUTO_FREE char *plugin = NULL;
  if (!err && (request.profile || request.probes || request.print_plugin))
    {
      char **compiler = buildargv (request.compiler);
      err = flags_find_plugin ((const char *const *)compiler, request.plugin,
                               &plugin);
      freeargv (compiler);
    }
  if (err)
    return err;
  if (!request.print_plugin)
    return print_options (plugin);
  puts (plugin);
  return NULL;
}

const struct subcommand flags_command
    = { "flags", "Print the compiler options that use a profile",
        .argp = { options, parse_option,
                  .args_doc = "PROFILE\n--for-recording\n--print-plugin",
                  .doc = "Print the compiler options that use PROFILE." },
        .run = print_flags };
