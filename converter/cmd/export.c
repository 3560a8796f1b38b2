/* afdo export: write a profile for other viewers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/export.h"

#include "common/format/profile-file.h"
#include "common/util/base.h"
#include "converter/cmd/subcommand.h"
#include "converter/report/weight.h"
#include "converter/util/arguments.h"
#include "converter/util/output.h"

#include <unistd.h>

static struct
{
  const char *path, *output;
  void (*write) (const struct profile *, FILE *);
} request = { .output = "-" };

enum
{
  KEY_FORMAT = 256
};

static const struct argp_option options[]
    = { { "format", KEY_FORMAT, "FORMAT", 0,
          "pprof, or folded for flame graphs", 0 },
        { "output", 'o', "FILE", 0, "Write to FILE (default: standard output)",
          0 },
        { 0 } };

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  switch (key)
    {
    case KEY_FORMAT:
      if (strcmp (arg, "pprof") != 0 && strcmp (arg, "folded") != 0)
        argp_error (state, "--format takes pprof or folded, not '%s'", arg);
      request.write
          = strcmp (arg, "pprof") == 0 ? export_pprof : export_folded;
      break;
    case 'o':
      request.output = arg;
      break;
    case ARGP_KEY_SUCCESS:
      if (!request.write)
        argp_error (state, "choose --format pprof or --format folded");
      if (strcmp (request.path, "-") != 0
          && outputs_collide (request.path, request.output))
        argp_error (state, "the output would replace the profile '%s'",
                    request.path);
      break;
    default:
      return argument_profiles (state, key, arg, &request.path, 1);
    }
  return 0;
}

static struct error *
run (void)
{
  SCOPED (profile) profile = { 0 };
  SCOPED (output) output = { 0 };
  struct error *err = profile_read (request.path, &profile);
  if (err || (err = output_init (&output, request.output)))
    return err;
  if (request.write == export_pprof && isatty (fileno (output.stream)))
    return error_new ("%s: is a terminal; name a file with -o", output.path);
  warn_if_weightless (request.path, &profile);
  request.write (&profile, output.stream);
  return output_commit (&output);
}

const struct subcommand export_command
    = { "export", "Write a profile for pprof or for flame graphs",
        .argp
        = { options, parse_option, .args_doc = "--format FORMAT PROFILE",
            .doc
            = "Write a profile for other viewers."
              "\vThe weights are executions of lines, not time.  The stacks "
              "are those of inlined calls and of calling contexts." },
        .run = run };
