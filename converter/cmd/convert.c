/* afdo convert: turn recordings into a profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "converter/cmd/subcommand.h"
#include "converter/convert/conversion.h"
#include "converter/util/arguments.h"

static struct conversion_request request;

enum
{
  KEY_ALLOW_EMPTY = 256,
  KEY_DEBUG_DIR,
  KEY_DISASSEMBLE_ONLY,
  KEY_IGNORE_BRANCHES,
  KEY_OUTPUT_DIR,
  KEY_PARAM,
  KEY_RECORDED_AS,
  KEY_SHOW_MMAP_EVENTS,
  KEY_SYMFS,
  KEY_SIDE_FILE /* And one more for each further enum side_file.  */
};

static const struct argp_option options[] = {
  { "output-dir", KEY_OUTPUT_DIR, "DIR", 0,
    "Write one profile for each binary, as DIR/NAME.afdo", 0 },
  { "allow-empty", KEY_ALLOW_EMPTY, NULL, 0,
    "Write a profile even if no sample is usable", 0 },
  { .doc = "Binaries:" },
  { "binary", 'b', "FILE", 0,
    "Convert this binary's samples; may be repeated (default: every recorded "
    "binary that has debug information)",
    0 },
  { "recorded-as", KEY_RECORDED_AS, "REGEXP", 0,
    "Take the binaries whose recorded path matches for the one of -b", 0 },
  { "debug-dir", KEY_DEBUG_DIR, "DIR", 0,
    "Look for debug files in DIR too; may be repeated", 0 },
  { "symfs", KEY_SYMFS, "DIR", 0,
    "Look for recorded files under DIR, the root of their machine", 0 },
  { .doc = "Samples:" },
  { "event", 'e', "NAME", 0,
    "Use this event (default: the one with branch records, else the first)",
    0 },
  { "ignore-branches", KEY_IGNORE_BRANCHES, NULL, 0,
    "Use the sampled addresses, not the branch records", 0 },
  { .doc = "Looking inside:" },
  { "quiet", 'q', NULL, 0, "Do not print the account of the samples", 0 },
  { "verbose", 'v', NULL, 0, "Print the account in more detail", 0 },
  { "report", KEY_SIDE_FILE + SIDE_REPORT, "FILE", 0,
    "Write the account to FILE as JSON", 0 },
  { "dump-perf-maps", KEY_SIDE_FILE + SIDE_PERF_MAPS, "FILE", 0,
    "List the recorded addresses, ranges and branches in FILE", 0 },
  { "dump-address-map", KEY_SIDE_FILE + SIDE_ADDRESS_MAP, "FILE", 0,
    "List the source of each recorded address in FILE", 0 },
  { "show-mmap-events", KEY_SHOW_MMAP_EVENTS, NULL, 0,
    "Print each mapping that a sample falls in", 0 },
  { "show-disassembly-only", KEY_DISASSEMBLE_ONLY, NULL, 0,
    "List the code of the binaries, and stop", 0 },
  { "param", KEY_PARAM, "NAME=VALUE", 0,
    "Set a parameter, for an experiment; 'help' lists them", 0 },
  { 0 }
};

/* Return a file that two of the outputs would go to, or null.  */
static const char *
repeated_output (void)
{
  const char *const *files = request.side_files;
  for (int i = 0; i < N_SIDE_FILES; i++)
    for (int j = i + 1; files[i] && j <= N_SIDE_FILES; j++)
      {
        const char *other = j < N_SIDE_FILES ? files[j] : request.profile.path;
        if (other && outputs_collide (files[i], other))
          return other;
      }
  return NULL;
}

static void
complete_request (struct argp_state *state)
{
  if (request.disassemble_only && !request.binaries)
    argp_error (state, "--show-disassembly-only needs --binary");
  if (request.listing.any_given && !request.disassemble_only)
    argp_error (state,
                "the options for listings need --show-disassembly-only");
  if (request.disassemble_only)
    arrfree (request.recordings);
  else if (!request.recordings)
    argp_error (state, "no recording given");
  if (request.directory && request.profile.path)
    argp_error (state, "--output-dir conflicts with --output");
  if (request.has_recorded_as && arrlen (request.binaries) != 1)
    argp_error (state, "--recorded-as needs exactly one --binary");
  if (!request.directory && !request.profile.path)
    request.profile.path = request.profile.as_text ? "-" : DEFAULT_PROFILE;
  if (repeated_output ())
    argp_error (state, "two outputs go to '%s'; give each its own file",
                repeated_output ());
}

static void
set_verbosity (struct argp_state *state, enum verbosity verbosity)
{
  if (request.verbosity != VERBOSITY_NORMAL && request.verbosity != verbosity)
    argp_error (state, "--quiet conflicts with --verbose");
  request.verbosity = verbosity;
}

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  switch (key)
    {
    case ARGP_KEY_INIT:
      state->child_inputs[0] = &request.profile;
      state->child_inputs[1] = &request.listing;
      state->child_inputs[2] = &request.contexts;
      break;
    case ARGP_KEY_ARG:
      arrput (request.recordings, arg);
      break;
    case 'b':
      arrput (request.binaries, arg);
      break;
    case 'e':
      request.reading.event = arg;
      break;
    case 'q':
    case 'v':
      set_verbosity (state, key == 'q' ? VERBOSITY_QUIET : VERBOSITY_VERBOSE);
      break;
    case KEY_ALLOW_EMPTY:
      request.allow_empty = true;
      break;
    case KEY_DEBUG_DIR:
      arrput (request.search.directories, arg);
      break;
    case KEY_DISASSEMBLE_ONLY:
      request.disassemble_only = true;
      break;
    case KEY_IGNORE_BRANCHES:
      request.reading.ignore_branches = true;
      break;
    case KEY_OUTPUT_DIR:
      request.directory = arg;
      break;
    case KEY_PARAM:
      argument_param (state, arg);
      break;
    case KEY_RECORDED_AS:
      if (!conversion_set_recorded_as (&request, arg))
        argp_error (state,
                    "--recorded-as takes a regular expression, not '%s'", arg);
      break;
    case KEY_SHOW_MMAP_EVENTS:
      request.reading.mapping_log = stderr;
      break;
    case KEY_SYMFS:
      request.search.symfs = arg;
      break;
    case KEY_SIDE_FILE ... KEY_SIDE_FILE + N_SIDE_FILES - 1:
      request.side_files[key - KEY_SIDE_FILE] = arg;
      break;
    case ARGP_KEY_END:
      complete_request (state);
      break;
    default:
      return ARGP_ERR_UNKNOWN;
    }
  return 0;
}

static struct error *
run (void)
{
  return convert (&request);
}

static const struct argp_child children[] = {
  { .argp = &profile_output_argp },
  { .argp = &disassembly_argp,
    .header = "With --show-disassembly-only:",
    .group = 9 },
  { .argp = &context_options_argp, .header = "With call stacks:", .group = 8 },
  { 0 }
};

const struct subcommand convert_command = {
  "convert", "Turn recordings into a profile for GCC",
  .argp
  = { options, parse_option, .children = children, .args_doc = "RECORDING...",
      .doc = "Turn recordings into a profile for GCC."
             "\vA RECORDING is a perf.data file or directory, the output "
             "of 'perf script', a pprof file or a text sample file; '-' is "
             "standard input.  The profile goes to " DEFAULT_PROFILE
             " by default, or as text to standard output." },
  .run = run
};
