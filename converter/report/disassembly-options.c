/* The options of the commands that list code.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/disassembly.h"

#include "common/util/base.h"
#include "converter/util/arguments.h"

#define DEFAULT_PREVIEW_LENGTH 10

enum
{
  KEY_CANONICAL = 256,
  KEY_DEMANGLE,
  KEY_FUNCTION,
  KEY_LOCATIONS,
  KEY_PREVIEW,
  KEY_PROBES,
  KEY_SYNTAX
};

static const struct argp_option options[] = {
  { "function", KEY_FUNCTION, "NAME", 0,
    "List only this function, with its clones; may be repeated", 0 },
  { "preview", KEY_PREVIEW, "N", OPTION_ARG_OPTIONAL,
    "List only the first N instructions of each (default: 10) and the last 3",
    0 },
  { "show-source-locations", KEY_LOCATIONS, NULL, 0,
    "Give each instruction its inline stack, leaf first", 0 },
  { "show-canonical-fname", KEY_CANONICAL, NULL, 0,
    "Leave out the suffixes that optimisers add to names", 0 },
  { "show-pseudo-probe", KEY_PROBES, NULL, 0,
    "Show probes, and the checksums of their functions", 0 },
  { "demangle", KEY_DEMANGLE, NULL, 0, "Write C++ names as the source does",
    0 },
  { "syntax", KEY_SYNTAX, "SYNTAX", 0,
    "For x86-64, att (the default) or intel", 0 },
  { 0 }
};

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  struct disassembly_options *listing = state->input;
  switch (key)
    {
    case KEY_CANONICAL:
      listing->show_canonical_names = true;
      break;
    case KEY_DEMANGLE:
      listing->demangle = true;
      break;
    case KEY_FUNCTION:
      arrput (listing->functions, arg);
      break;
    case KEY_LOCATIONS:
      listing->show_source_locations = true;
      break;
    case KEY_PREVIEW:
      listing->preview = true;
      listing->preview_length
          = arg ? argument_number (state, "--preview", arg, 0, INT32_MAX)
                : DEFAULT_PREVIEW_LENGTH;
      break;
    case KEY_PROBES:
      listing->show_probes = true;
      break;
    case KEY_SYNTAX:
      if (strcmp (arg, "att") != 0 && strcmp (arg, "intel") != 0)
        argp_error (state, "--syntax takes att or intel, not '%s'", arg);
      listing->syntax = strcmp (arg, "att") == 0 ? SYNTAX_ATT : SYNTAX_INTEL;
      break;
    default:
      return ARGP_ERR_UNKNOWN;
    }
  listing->any_given = true;
  return 0;
}

const struct argp disassembly_argp
    = { .options = options, .parser = parse_option };
