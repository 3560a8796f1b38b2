/* afdo update: keep a small text profile for version control.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/update/update.h"

#include "common/util/base.h"
#include "converter/cmd/subcommand.h"
#include "converter/util/arguments.h"

static struct update_request request;

enum
{
  KEY_CHECK = 256,
  KEY_LABEL,
  KEY_PARAM
};

static const struct argp_option options[]
    = { { "check", KEY_CHECK, NULL, 0,
          "Write nothing, and exit with 1 if FILE would change", 0 },
        { "label", KEY_LABEL, "TEXT", 0,
          "Label it, as with a release or a workload", 0 },
        { "param", KEY_PARAM, "NAME=VALUE", 0,
          "Set a parameter, for an experiment; 'help' lists them", 0 },
        { 0 } };

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  switch (key)
    {
    case KEY_CHECK:
      request.check_only = true;
      break;
    case KEY_LABEL:
      request.label = arg;
      break;
    case KEY_PARAM:
      argument_param (state, arg);
      break;
    case ARGP_KEY_ARG:
      if (request.path)
        arrput (request.profiles, arg);
      else
        request.path = arg;
      break;
    case ARGP_KEY_END:
      if (!request.profiles)
        argp_error (state, "give the file to keep, and at least one profile");
      else if (strcmp (request.path, "-") == 0)
        argp_error (state, "the file to keep cannot be standard output");
      break;
    default:
      return ARGP_ERR_UNKNOWN;
    }
  return 0;
}

static struct error *
run (void)
{
  return update_profile (&request);
}

const struct subcommand update_command
    = { "update", "Create or refresh a small text profile for version control",
        .argp = { options, parse_option, .args_doc = "FILE PROFILE...",
                  .doc = "Create or refresh FILE, a small text profile for "
                         "version control, from the sum of the PROFILEs."
                         "\vOnly functions that were edited, or whose counts "
                         "differ by more than chance, are rewritten." },
        .run = run };
