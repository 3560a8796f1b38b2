/* afdo disassemble: list the code of a binary.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "converter/cmd/subcommand.h"
#include "converter/convert/targets.h"
#include "converter/input/formats.h"
#include "converter/report/disassembly.h"

static struct
{
  const char *binary;
  const char **recordings; /* An stb array.  */
  struct debug_search search;
  struct disassembly_options listing;
} request;

enum
{
  KEY_DEBUG_DIR = 256
};

static const struct argp_option options[]
    = { { "debug-dir", KEY_DEBUG_DIR, "DIR", 0,
          "Look for debug files in DIR too; may be repeated", 0 },
        { 0 } };

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  switch (key)
    {
    case ARGP_KEY_INIT:
      state->child_inputs[0] = &request.listing;
      break;
    case KEY_DEBUG_DIR:
      arrput (request.search.directories, arg);
      break;
    case ARGP_KEY_ARG:
      if (request.binary)
        arrput (request.recordings, arg);
      else
        request.binary = arg;
      break;
    case ARGP_KEY_NO_ARGS:
      argp_error (state, "no binary given");
      break;
    default:
      return ARGP_ERR_UNKNOWN;
    }
  return 0;
}

/* Make the binary the only one of TARGETS, with its samples.  */
static struct error *
read_samples (struct targets *targets)
{
  SCOPED (recording) recording = { 0 };
  SCOPED (account) account = { 0 };
  const struct recording_options reading = { 0 };
  struct error *err = targets_add (targets, request.binary, &request.search);
  ARRAY_FOR_EACH (path, request.recordings)
    if (!err)
      err = recording_read (&recording, *path, &reading);
  if (err || (err = targets_claim (targets, &recording, NULL, &account)))
    return err;
  command_warn_of_all (recording.warnings);
  err = targets->all->why_unsampled;
  targets->all->why_unsampled = NULL;
  return err;
}

static struct error *
disassemble (void)
{
  SCOPED (targets) targets = { 0 };
  struct error *err;
  if (request.recordings)
    err = read_samples (&targets);
  else
    {
      /* Plain listings need no debug information, unlike targets_add.  */
      arrput (targets.all, (struct target){ 0 });
      err = binary_open (request.binary, &request.search,
                         &targets.all->binary);
    }
  return err ? err : targets_disassemble (&targets, &request.listing);
}

static const struct argp_child children[]
    = { { .argp = &disassembly_argp }, { 0 } };

const struct subcommand disassemble_command = {
  "disassemble", "List a binary's code, with source positions and counts",
  .argp
  = { options, parse_option, .children = children,
      .args_doc = "BINARY [RECORDING...]",
      .doc = "List the code of a binary."
             "\vGiven recordings, list the functions that got samples, with "
             "the samples and the estimated executions of each block." },
  .run = disassemble
};
