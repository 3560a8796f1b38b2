/* afdo annotate: show source with its counts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/profile-file.h"
#include "common/util/base.h"
#include "converter/cmd/subcommand.h"
#include "converter/report/annotate.h"
#include "converter/report/show.h"
#include "converter/util/arguments.h"

#include <unistd.h>

static struct
{
  const char *path, *function, *html, *color;
  const char **summaries; /* An stb array.  */
  struct excerpt_options excerpts;
} request = { .color = "auto", .excerpts.context = 3 };

enum
{
  KEY_HTML = 256,
  KEY_SUMMARIES,
  KEY_COLOR
};

static const struct argp_option options[] = {
  { "function", 'f', "NAME", 0, "Show only the source of NAME", 0 },
  { "context", 'C', "N", 0, "Show N lines around those that ran (default: 3)",
    0 },
  { "source-dir", 'I', "DIR", 0, "Look for source files in DIR first", 0 },
  { "color", KEY_COLOR, "WHEN", 0, "auto (the default), always or never", 0 },
  { "html", KEY_HTML, "DIR", 0, "Write a report to DIR/index.html", 0 },
  { "summaries", KEY_SUMMARIES, "PATH", 0,
    "Add to the report what matched, from the plugin's summaries in PATH", 0 },
  { 0 }
};

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  switch (key)
    {
    case 'f':
      request.function = arg;
      break;
    case 'C':
      request.excerpts.context
          = argument_number (state, "--context", arg, 0, INT32_MAX);
      break;
    case 'I':
      arrput (request.excerpts.directories, arg);
      break;
    case KEY_COLOR:
      if (strcmp (arg, "auto") != 0 && strcmp (arg, "always") != 0
          && strcmp (arg, "never") != 0)
        argp_error (state, "--color takes auto, always or never, not '%s'",
                    arg);
      request.color = arg;
      break;
    case KEY_HTML:
      request.html = arg;
      break;
    case KEY_SUMMARIES:
      arrput (request.summaries, arg);
      break;
    case ARGP_KEY_SUCCESS:
      if (request.summaries && !request.html)
        argp_error (state, "--summaries needs --html; or try 'afdo check'");
      break;
    default:
      return argument_profiles (state, key, arg, &request.path, 1);
    }
  return 0;
}

static bool
wants_color (const char *when)
{
  const char *terminal = getenv ("TERM"), *no_color = getenv ("NO_COLOR");
  if (strcmp (when, "auto") != 0)
    return strcmp (when, "always") == 0;
  return (isatty (STDOUT_FILENO) && !(no_color && *no_color)
          && !(terminal && strcmp (terminal, "dumb") == 0));
}

static void
warn_of_edits (const struct heat *heat)
{
  for (size_t next = 0; next < arrlenu (heat->edited);)
    {
      AUTO_FREE char *note = heat_describe_edits (heat, &next);
      command_note ("warning: %s", note);
    }
}

/* Other converters' profiles do not say where their functions are.  */
static struct error *
print_without_source (const struct ranking *ranking)
{
  AUTO_ARRAY const struct instance **functions = NULL;
  for (size_t i = 0; i < ranking->n_sampled; i++)
    for (size_t j = 0; j < ranking->functions[i].n_versions; j++)
      arrput (functions, ranking->functions[i].versions[j]);
  if (!functions)
    return error_new ("%s: has no counts; record a longer run", request.path);
  command_note ("warning: %s: does not say where its functions are defined, "
                "so here are their counts alone",
                request.path);
  show_trees (stdout, ranking->profile, functions);
  return NULL;
}

static struct error *
annotate (void)
{
  SCOPED (profile) profile = { 0 };
  SCOPED (matching) matching = { 0 };
  struct error *err = profile_read (request.path, &profile);
  if (!err)
    err = matching_read (&matching, request.summaries);
  if (err)
    return err;

  SCOPED (ranking) ranking;
  SCOPED (heat) heat;
  ranking_init_with_contexts (&ranking, &profile);
  heat_init (&heat, &profile, request.function, request.excerpts.directories);
  warn_of_edits (&heat);
  const struct annotation annotation = { lbasename (request.path), &ranking,
                                         &heat, &request.excerpts, &matching };
  if (request.function && !heat.files && !heat.edited)
    return error_new ("%s: has no source lines with counts for '%s'; try "
                      "'afdo show --function'",
                      request.path, request.function);
  if (request.html)
    {
      warn_if_weightless (request.path, &profile);
      return annotate_html (request.html, &annotation);
    }
  if (!heat.files && heat.edited)
    return error_new ("%s: none of its counts fit the present source; see "
                      "them with 'afdo show --function'",
                      request.path);
  if (!heat.files)
    return print_without_source (&ranking);
  annotate_text (stdout, &annotation, wants_color (request.color));
  return NULL;
}

const struct subcommand annotate_command
    = { "annotate", "Show source with its counts, or write an HTML report",
        .argp
        = { options, parse_option, .args_doc = "PROFILE",
            .doc = "Show source lines with how often they ran, hottest file "
                   "first.\v--source-dir and --summaries may be repeated." },
        .run = annotate };
