/* afdo diff: say how far two profiles agree.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "converter/cmd/subcommand.h"
#include "converter/report/comparison.h"
#include "converter/util/arguments.h"
#include "converter/util/display.h"

static struct
{
  const char *paths[2];
  struct ranking_options ranking;
} request = { .ranking.top = 10 };

static const struct argp_option options[]
    = { { "threshold", KEY_THRESHOLD, "PERCENT", 0,
          "Exit with 1 if the overlap by line is below PERCENT", 0 },
        { "top", KEY_TOP, "N", 0,
          "List the N functions that moved most (default: 10; 0 for all)", 0 },
        { "json", KEY_RANKING_JSON, NULL, 0, "Print JSON", 0 },
        { 0 } };

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  if (argument_ranking (state, key, arg, &request.ranking))
    return 0;
  return argument_profiles (state, key, arg, request.paths, 2);
}

static struct error *
diff (void)
{
  SCOPED (comparison) comparison;
  struct error *err = comparison_init (&comparison, request.paths);
  if (err)
    return err;
  (request.ranking.json ? comparison_print_json : comparison_print) (
      stdout, &comparison, request.ranking.top);
  double overlap = 100 * comparison.line_overlap;
  if (percentage_is_below (overlap, request.ranking.threshold))
    return error_new ("%s: overlaps %s by %.2f%%, which is below %g%%; "
                      "build with the profile that is closer to real use",
                      request.paths[1], request.paths[0], overlap,
                      request.ranking.threshold);
  return NULL;
}

const struct subcommand diff_command
    = { "diff", "Say how far two profiles agree",
        .argp
        = { options, parse_option, .args_doc = "OLD NEW",
            .doc
            = "Print the overlap of two profiles, and the functions whose "
              "shares moved most." },
        .run = diff };
