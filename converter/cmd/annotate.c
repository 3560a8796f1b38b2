/* afdo annotate: show source with its counts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "converter/cmd/subcommand.h"
#include "converter/convert/reporting.h"
#include "converter/report/show.h"

static struct report_request request;

static error_t
parse_option (int key, char *arg ATTRIBUTE_UNUSED, struct argp_state *state)
{
  if (key == ARGP_KEY_INIT)
    state->child_inputs[0] = &request;
  else if (key == ARGP_KEY_SUCCESS && request.summaries && !request.html)
    argp_error (state, "--summaries needs --html; or try 'afdo report'");
  return ARGP_ERR_UNKNOWN;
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
  SCOPED (loaded_report) loaded;
  struct error *err = loaded_report_init (&loaded, &request);
  if (err)
    return err;
  const struct report *report = &loaded.report;
  const struct heat *heat = &report->heat;
  if (request.function && !heat->files && !heat->edited)
    return error_new ("%s: has no source lines with counts for '%s'; try "
                      "'afdo show --function'",
                      request.path, request.function);
  if (request.html)
    {
      warn_if_weightless (request.path, &report->profile);
      return report_write_html (request.html, report);
    }
  if (!heat->files && heat->edited)
    return error_new ("%s: none of its counts fit the present source; see "
                      "them with 'afdo show --function'",
                      request.path);
  if (!heat->files)
    return print_without_source (&report->ranking);
  annotate_text (stdout, report, report_wants_color (&request));
  return NULL;
}

static const struct argp_child children[]
    = { { .argp = &report_argp }, { 0 } };

const struct subcommand annotate_command
    = { "annotate", "Show source with its counts, or write an HTML report",
        .argp
        = { NULL, parse_option, .args_doc = "PROFILE", .children = children,
            .doc = "Show source lines with how often they ran, hottest file "
                   "first.\v--source-dir and --summaries may be repeated.  "
                   "'afdo report' adds time and machine code." },
        .run = annotate };
