/* The options that "afdo annotate" and "afdo report" share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/convert/reporting.h"

#include "common/util/base.h"
#include "converter/util/arguments.h"

#include <unistd.h>

#define DEFAULT_CONTEXT 3

enum
{
  KEY_HTML = 0x3000,
  KEY_SUMMARIES,
  KEY_COLOR
};

static const struct argp_option options[] = {
  { "function", 'f', "NAME", 0, "Show only the function NAME", 0 },
  { "context", 'C', "N", 0, "Show N lines around those that ran (default: 3)",
    0 },
  { "source-dir", 'I', "DIR", 0, "Look for source files in DIR first", 0 },
  { "color", KEY_COLOR, "WHEN", 0, "auto (the default), always or never", 0 },
  { "html", KEY_HTML, "DIR", 0, "Write a report to DIR/index.html", 0 },
  { "summaries", KEY_SUMMARIES, "PATH", 0,
    "Add to the report what matched, and what the compiler did and refused, "
    "from the plugin's summaries in PATH",
    0 },
  { 0 }
};

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  struct report_request *request = state->input;
  switch (key)
    {
    case ARGP_KEY_INIT:
      request->color = "auto";
      request->excerpts.context = DEFAULT_CONTEXT;
      break;
    case 'f':
      request->function = arg;
      break;
    case 'C':
      request->excerpts.context
          = argument_number (state, "--context", arg, 0, INT32_MAX);
      break;
    case 'I':
      arrput (request->excerpts.directories, arg);
      break;
    case KEY_COLOR:
      if (strcmp (arg, "auto") != 0 && strcmp (arg, "always") != 0
          && strcmp (arg, "never") != 0)
        argp_error (state, "--color takes auto, always or never, not '%s'",
                    arg);
      request->color = arg;
      break;
    case KEY_HTML:
      request->html = arg;
      break;
    case KEY_SUMMARIES:
      arrput (request->summaries, arg);
      break;
    default:
      return argument_profiles (state, key, arg, &request->path, 1);
    }
  return 0;
}

const struct argp report_argp = { .options = options, .parser = parse_option };

bool
report_wants_color (const struct report_request *request)
{
  const char *terminal = getenv ("TERM"), *no_color = getenv ("NO_COLOR");
  if (strcmp (request->color, "auto") != 0)
    return strcmp (request->color, "always") == 0;
  return (isatty (STDOUT_FILENO) && !(no_color && *no_color)
          && !(terminal && strcmp (terminal, "dumb") == 0));
}
