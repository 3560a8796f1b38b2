/* afdo report: say why a profile helps, or why not.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "converter/cmd/subcommand.h"
#include "converter/convert/reporting.h"
#include "converter/util/arguments.h"

static struct report_request request;
static struct ranking_options ranking = { .top = 10 };

enum
{
  KEY_BASELINE = 256,
  KEY_DEBUG_DIR
};

static const struct argp_option options[]
    = { { "recording", 'r', "FILE", 0,
          "Add time and machine code from this recording", 0 },
        { "binary", 'b', "FILE", 0,
          "A binary to be rebuilt, as it was recorded (default: those of the "
          "profile)",
          0 },
        { "debug-dir", KEY_DEBUG_DIR, "DIR", 0,
          "Look for debug files in DIR too", 0 },
        { "baseline", KEY_BASELINE, "OLD", 0,
          "Add what has changed since the profile OLD", 0 },
        { "top", KEY_TOP, "N", 0,
          "Print N rows of each table (default: 10; 0 for all)", 0 },
        { 0 } };

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  switch (key)
    {
    case ARGP_KEY_INIT:
      state->child_inputs[0] = &request;
      break;
    case 'r':
      arrput (request.recordings, arg);
      break;
    case 'b':
      arrput (request.binaries, arg);
      break;
    case KEY_DEBUG_DIR:
      arrput (request.search.directories, arg);
      break;
    case KEY_BASELINE:
      request.baseline = arg;
      break;
    case ARGP_KEY_SUCCESS:
      if (request.binaries && !request.recordings)
        argp_error (state, "--binary needs --recording");
      if (request.baseline && strcmp (request.path, "-") == 0)
        argp_error (state, "--baseline needs the profile in a file");
      break;
    default:
      return argument_ranking (state, key, arg, &ranking) ? 0
                                                          : ARGP_ERR_UNKNOWN;
    }
  return 0;
}

static struct error *
run (void)
{
  SCOPED (loaded_report) loaded;
  struct error *err = loaded_report_init (&loaded, &request);
  if (err)
    return err;
  const struct report *report = &loaded.report;
  warn_if_weightless (request.path, &report->profile);
  AUTO_ARRAY const struct known_function **functions
      = request.function
            ? function_index_select (&report->index, request.function)
            : NULL;
  if (request.function && !functions)
    return error_new ("%s: has no samples of a function '%s'; "
                      "'afdo report --top 0' lists those with samples",
                      request.path, request.function);
  if (request.html)
    return report_write_html (request.html, report);
  if (functions)
    report_print_functions (stdout, report, functions, ranking.top,
                            report_wants_color (&request));
  else
    report_print (stdout, report, ranking.top);
  return NULL;
}

static const struct argp_child children[]
    = { { .argp = &report_argp }, { 0 } };

const struct subcommand report_command
    = { "report", "Say where the time goes, and what the compiler made of it",
        .argp
        = { options, parse_option, .args_doc = "PROFILE", .children = children,
            .doc
            = "Say where the time goes, what a profile can gain there, and "
              "what the compiler did and refused."
              "\v--function adds callers, callees, machine code and "
              "source.  The options that name inputs may be repeated." },
        .run = run };
