/* afdo optimize: speed up a project in one command.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/optimize/optimize.h"
#include "common/util/base.h"
#include "converter/build/optimize/folder.h"
#include "converter/build/timing/options.h"
#include "converter/cmd/subcommand.h"
#include "converter/convert/conversion.h"
#include "converter/util/arguments.h"
#include "converter/util/programs.h"

#include <unistd.h>

#define DEFAULT_READY_SECONDS 60

static struct optimize_request request
    = { .profile = DEFAULT_PROFILE, .folder = DEFAULT_FOLDER, .mode = "auto" };

enum
{
  KEY_BUILD = 256,
  KEY_CLEAN,
  KEY_TRAIN,
  KEY_TEST,
  KEY_START,
  KEY_READY,
  KEY_STOP,
  KEY_READY_TIME,
  KEY_MODE,
  KEY_PLUGIN,
  KEY_RECORDABLE,
  KEY_RESTART,
  KEY_WORK_DIR
};

static const struct argp_option options[] = {
  { "build", KEY_BUILD, "COMMAND", 0, "Build the project with COMMAND", 0 },
  { "clean", KEY_CLEAN, "COMMAND", 0, "Run COMMAND before each build", 0 },
  { "train", KEY_TRAIN, "[WEIGHT,]COMMAND", 0,
    "Run a typical workload with COMMAND; may be repeated, with weights such "
    "as 3 or 70%",
    0 },
  { "test", KEY_TEST, "COMMAND", 0,
    "Judge the result on COMMAND (default: the training)", 0 },
  { "output", 'o', "FILE", 0,
    "Keep the profile in FILE (default: " DEFAULT_PROFILE ")", 0 },
  { "mode", KEY_MODE, "MODE", 0, "Record in this mode: " RECORD_MODES, 0 },
  { "period", 'c', "N", 0, "Take a sample every N events", 0 },
  { "plugin", KEY_PLUGIN, "FILE", 0, "Use this build of the plugin", 0 },
  { "recordable", KEY_RECORDABLE, NULL, 0,
    "Build the result so that it can be recorded in its turn", 0 },
  { "work-dir", KEY_WORK_DIR, "DIR", 0,
    "Keep recordings and logs in DIR (default: " DEFAULT_FOLDER ")", 0 },
  { "restart", KEY_RESTART, NULL, 0,
    "Reuse no step of a run that did not finish", 0 },
  { "verbose", 'v', NULL, 0, "Show the output of every step", 0 },
  { .doc = "For a server, whose load the other commands are:" },
  { "start", KEY_START, "COMMAND", 0,
    "Start it with COMMAND, in the foreground or as a daemon", 0 },
  { "ready", KEY_READY, "COMMAND", 0, "Try COMMAND until it succeeds", 0 },
  { "ready-time", KEY_READY_TIME, "SECONDS", 0,
    "Give up after this long (default: a minute)", 0 },
  { "stop", KEY_STOP, "COMMAND", 0, "Stop it with COMMAND (default: SIGTERM)",
    0 },
  { 0 }
};

static bool
is_blank (const char *text)
{
  return !text[strspn (text, " \t\n")];
}

/* Set the command of an option that is given only once.  */
static void
set_command (struct argp_state *state, const char *option,
             const char **command, const char *text)
{
  if (*command)
    argp_error (state, "give %s once; && joins commands", option);
  if (is_blank (text))
    argp_error (state, "the command of %s is empty", option);
  *command = text;
}

static void
add_training (struct argp_state *state, const char *text)
{
  struct workload training;
  training.command = weight_split (text, &training.weight);
  if (!weight_is_valid (training.weight))
    argp_error (state, "--train '%s': %s", text, WEIGHT_SYNTAX);
  if (is_blank (training.command))
    argp_error (state, "the command of --train is empty");
  arrput (request.trainings, training);
}

/* Whether TEXT is a command, rather than a word of one that lacks quotes.  */
static bool
is_whole_command (const char *text)
{
  struct weight weight;
  const char *command = weight_split (text, &weight);
  AUTO_FREE char *program = program_find (command);
  return (strpbrk (command, " \t")
          || (starts_with (command, "./") && access (command, F_OK) != 0)
          || (strchr (command, '/') && program));
}

static void
check_shares (struct argp_state *state)
{
  double percent = 0;
  bool has_rest = false;
  ARRAY_FOR_EACH (training, request.trainings)
    {
      percent += training->weight.percent;
      has_rest |= training->weight.times > 0;
    }
  argument_check (state,
                  "--train: ", weights_check_shares (percent, has_rest));
}

static void
complete_request (struct argp_state *state)
{
  if (!request.build || !request.trainings)
    argp_error (state, "give both --build and --train");
  check_shares (state);
  if (request.start && !request.ready)
    argp_error (state, "--start needs --ready, a command that succeeds once "
                       "the server answers");
  if (!request.start
      && (request.ready || request.stop || request.ready_seconds > 0))
    argp_error (state, "--ready, --ready-time and --stop need --start");
  if (request.ready_seconds == 0)
    request.ready_seconds = DEFAULT_READY_SECONDS;
}

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  /* More training commands may follow that of --train.  */
  static int after_training;
  switch (key)
    {
    case ARGP_KEY_INIT:
      state->child_inputs[0] = &request.timing;
      break;
    case ARGP_KEY_ARG:
      if (state->next != after_training + 1 || !request.trainings
          || !is_whole_command (arg))
        argp_error (state,
                    "'%s' belongs to no option; put each command in quotes, "
                    "as in --train './prog input'",
                    arg);
      /* Fall through.  */
    case KEY_TRAIN:
      add_training (state, arg);
      after_training = state->next;
      break;
    case KEY_BUILD:
      set_command (state, "--build", &request.build, arg);
      break;
    case KEY_CLEAN:
      set_command (state, "--clean", &request.clean, arg);
      break;
    case KEY_TEST:
      set_command (state, "--test", &request.test, arg);
      break;
    case KEY_START:
      set_command (state, "--start", &request.start, arg);
      break;
    case KEY_READY:
      set_command (state, "--ready", &request.ready, arg);
      break;
    case KEY_STOP:
      set_command (state, "--stop", &request.stop, arg);
      break;
    case KEY_READY_TIME:
      request.ready_seconds = argument_seconds (state, "--ready-time", arg);
      break;
    case 'o':
      if (strcmp (arg, "-") == 0)
        argp_error (state, "the compiler needs the profile in a file");
      request.profile = arg;
      break;
    case KEY_MODE:
      if (!record_parse_mode (arg, &(enum record_mode){ 0 }))
        argp_error (state, "--mode takes " RECORD_MODES ", not '%s'", arg);
      request.mode = arg;
      break;
    case 'c':
      request.period = argument_number (state, "--period", arg, 1, INT32_MAX);
      break;
    case KEY_PLUGIN:
      request.plugin = arg;
      break;
    case KEY_RECORDABLE:
      request.recordable = true;
      break;
    case KEY_WORK_DIR:
      request.folder = arg;
      break;
    case KEY_RESTART:
      request.restart = true;
      break;
    case 'v':
      request.verbose = true;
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
  return optimize (&request);
}

static const struct argp_child children[]
    = { { .argp = &timing_argp,
          .header = "Judging, which --rounds 0 skips:",
          .group = 9 },
        { 0 } };

const struct subcommand optimize_command
    = { "optimize", "Build, record and rebuild a project in one step",
        .argp
        = { options, parse_option, .children = children,
            .args_doc = "--build=COMMAND --train=COMMAND...",
            .doc = "Build a project, record a training run, build it again "
                   "with the profile, and judge the result."
                   "\vThe commands are run by the shell, in this directory.  "
                   "The exit status is 1 if the result is surely slower." },
        .argp_flags = ARGP_IN_ORDER, .run = run };
