/* afdo optimize: speed up a project in one command.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "converter/build/optimize.h"
#include "converter/cmd/subcommand.h"
#include "converter/convert/conversion.h"
#include "converter/util/arguments.h"

static struct optimize_request request = { .profile = DEFAULT_PROFILE };

enum
{
  KEY_BUILD = 256,
  KEY_TRAIN,
  KEY_CLEAN,
  KEY_MODE,
  KEY_PLUGIN,
  KEY_ROUNDS
};

static const struct argp_option options[] = {
  { "build", KEY_BUILD, "COMMAND", 0, "Build the project with COMMAND", 0 },
  { "train", KEY_TRAIN, "COMMAND", 0, "Run a typical workload with COMMAND",
    0 },
  { "clean", KEY_CLEAN, "COMMAND", 0, "Run COMMAND before each build", 0 },
  { "output", 'o', "FILE", 0,
    "Keep the profile in FILE (default: " DEFAULT_PROFILE ")", 0 },
  { "mode", KEY_MODE, "MODE", 0, "Record in this mode: " RECORD_MODES, 0 },
  { "period", 'c', "N", 0, "Take a sample every N events", 0 },
  { "plugin", KEY_PLUGIN, "FILE", 0, "Use this build of the plugin", 0 },
  { "rounds", KEY_ROUNDS, "N", 0,
    "Time N pairs of runs; 0 skips the timing (default: 3 to 21, as fit in "
    "ten seconds)",
    0 },
  { "verbose", 'v', NULL, 0, "Show the output of every step", 0 },
  { 0 }
};

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  switch (key)
    {
    case KEY_BUILD:
      request.build = arg;
      break;
    case KEY_TRAIN:
      request.train = arg;
      break;
    case KEY_CLEAN:
      request.clean = arg;
      break;
    case 'o':
      if (strcmp (arg, "-") == 0)
        argp_error (state, "the compiler needs the profile in a file");
      request.profile = arg;
      break;
    case KEY_MODE:
      if (!record_parse_mode (arg, &request.mode))
        argp_error (state, "--mode takes " RECORD_MODES ", not '%s'", arg);
      break;
    case 'c':
      request.period = argument_number (state, "--period", arg, 1, INT32_MAX);
      break;
    case KEY_PLUGIN:
      request.plugin = arg;
      break;
    case KEY_ROUNDS:
      request.rounds = argument_number (state, "--rounds", arg, 0, INT32_MAX);
      request.no_timing = request.rounds == 0;
      break;
    case 'v':
      request.verbose = true;
      break;
    case ARGP_KEY_ARG:
      argp_error (state,
                  "'%s' belongs to no option; put each command in quotes, as "
                  "in --train './prog input'",
                  arg);
      break;
    case ARGP_KEY_END:
      if (!request.build || !request.train)
        argp_error (state, "give both --build and --train");
      break;
    default:
      return ARGP_ERR_UNKNOWN;
    }
  return 0;
}

static struct error *
run (void)
{
  return optimize (&request);
}

const struct subcommand optimize_command = {
  "optimize", "Build, record and rebuild a project in one step",
  .argp
  = { options, parse_option, .args_doc = "--build=COMMAND --train=COMMAND",
      .doc = "Build a project, record a training run, build it again with "
             "the profile, and report the speed-up."
             "\vThe commands are run by the shell, in this directory." },
  .run = run
};
