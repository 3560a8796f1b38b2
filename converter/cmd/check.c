/* afdo check: say how much of its profile a build used.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "converter/cmd/subcommand.h"
#include "converter/report/matching.h"
#include "converter/util/arguments.h"
#include "converter/util/display.h"

static struct
{
  const char **paths; /* An stb array.  */
  bool is_partial;
  struct ranking_options ranking;
} request = { .ranking.top = 10 };

static const struct argp_option options[] = {
  { "threshold", KEY_THRESHOLD, "PERCENT", 0,
    "Exit with 1 if less than PERCENT of the weight matched", 0 },
  { "partial", 'p', NULL, 0,
    "The build is of one part of the profile: leave out the other files", 0 },
  { "top", KEY_TOP, "N", 0,
    "List the N functions that matched worst (default: 10; 0 for all)", 0 },
  { "json", KEY_RANKING_JSON, NULL, 0, "Print JSON", 0 },
  { 0 }
};

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  if (key == ARGP_KEY_ARG)
    arrput (request.paths, arg);
  else if (key == ARGP_KEY_NO_ARGS)
    arrput (request.paths, ".");
  else if (key == 'p')
    request.is_partial = true;
  else if (!argument_ranking (state, key, arg, &request.ranking))
    return ARGP_ERR_UNKNOWN;
  return 0;
}

static struct error *
check (void)
{
  SCOPED (matching) matching = { .is_partial = request.is_partial };
  struct error *err = matching_read (&matching, request.paths);
  if (err)
    return err;
  if (!match_total (&matching.weights))
    return error_new ("%s: the profile has no counts for any function of this "
                      "build; see with 'afdo show' whether it is of this "
                      "program",
                      request.paths[0]);
  (request.ranking.json ? matching_print_json : matching_print) (
      stdout, &matching, request.ranking.top);
  double matched = match_percentage (&matching.weights);
  if (percentage_is_below (matched, request.ranking.threshold))
    return error_new (
        "%s: %.2f%% of the weight matched, which is below %g%%; "
        "record a newer build%s",
        request.paths[0], matched, request.ranking.threshold,
        matching.unclaimed
            ? ", or give --partial if this is only a part of what was recorded"
            : "");
  return NULL;
}

const struct subcommand check_command
    = { "check", "Say how much of its profile a build used",
        .argp
        = { options, parse_option, .args_doc = "[SUMMARY | DIRECTORY]...",
            .doc
            = "Add up the JSON summaries that the plugin wrote in a build."
              "\vDirectories, by default the current one, are searched for "
              "*.afdo.json.  Weight has matched if it did so exactly or "
              "was recovered.  What no unit has the code for is lost." },
        .run = check };
