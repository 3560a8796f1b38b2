/* afdo show: print what a profile holds.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/profile-file.h"
#include "common/util/base.h"
#include "converter/binary/stamps.h"
#include "converter/cmd/subcommand.h"
#include "converter/report/show.h"
#include "converter/util/arguments.h"

static struct
{
  const char *path, *function;
  struct ranking_options ranking;
  bool text;
} request = { .ranking.top = 20 };

enum
{
  KEY_TEXT = 256
};

static const struct argp_option options[]
    = { { "top", KEY_TOP, "N", 0,
          "List the N hottest functions (default: 20; 0 for all)", 0 },
        { "function", 'f', "NAME", 0,
          "Print the inline tree of NAME, mangled or not", 0 },
        { "json", KEY_RANKING_JSON, NULL, 0, "Print JSON", 0 },
        { "text", KEY_TEXT, NULL, 0,
          "Print the whole profile in the text form, which reads back", 0 },
        { 0 } };

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  if (key == 'f')
    request.function = arg;
  else if (key == KEY_TEXT)
    request.text = true;
  else if (key == ARGP_KEY_SUCCESS && request.text
           && (request.ranking.json || request.function))
    argp_error (state, "--text conflicts with --json and --function");
  else if (!argument_ranking (state, key, arg, &request.ranking))
    return argument_profiles (state, key, arg, &request.path, 1);
  return 0;
}

static struct error *
show_function (const struct profile *profile)
{
  AUTO_ARRAY const struct instance **functions
      = show_select (profile, request.function);
  if (!functions)
    return error_new ("%s: has no function '%s'; 'afdo show --top 0' lists "
                      "those with samples",
                      request.path, request.function);
  (request.ranking.json ? show_trees_json : show_trees) (stdout, profile,
                                                         functions);
  return NULL;
}

static struct error *
show_binary (void)
{
  char **stamps = NULL;
  struct error *err = stamps_read (request.path, &stamps);
  if (!err)
    (request.ranking.json ? show_stamps_json : show_stamps) (stdout, stamps);
  ARRAY_FREE_ALL (stamps);
  return err;
}

static struct error *
show (void)
{
  if (!request.function && !request.text && is_elf_file (request.path))
    return show_binary ();
  SCOPED (profile) profile = { 0 };
  SCOPED (ranking) ranking = { 0 };
  struct error *err = profile_read (request.path, &profile);
  if (err)
    return err;
  if (request.function)
    return show_function (&profile);
  if (request.text)
    {
      profile_write_text (&profile, stdout);
      return NULL;
    }
  ranking_init_with_contexts (&ranking, &profile);
  (request.ranking.json ? show_overview_json : show_overview) (
      stdout, &ranking, request.ranking.top);
  return NULL;
}

const struct subcommand show_command
    = { "show", "Print a profile's summary, or say which one a binary has",
        .argp
        = { options, parse_option, .args_doc = "PROFILE\nBINARY",
            .doc = "Print a profile's summary and its hottest functions, "
                   "or name the profile that a binary was built with."
                   "\vCounts are estimates of real executions.  The exit "
                   "status is 1 for a binary that has no profile." },
        .run = show };
