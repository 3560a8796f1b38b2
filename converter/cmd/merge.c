/* afdo merge: add up profiles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "converter/cmd/subcommand.h"
#include "converter/convert/merging.h"
#include "converter/convert/profile-output.h"
#include "converter/util/arguments.h"

static struct
{
  struct profile_output output;
  char **inputs;                /* Null-terminated.  */
  struct exclusion *exclusions; /* An stb array.  */
  double age;
  double trim; /* 0 to keep everything.  */
} request;

enum
{
  KEY_AGE = 256,
  KEY_EXCLUDE,
  KEY_TRIM
};

static const struct argp_option options[]
    = { { "age", KEY_AGE, "PERCENT", 0,
          "Forget PERCENT of the first profile's counts", 0 },
        { "exclude", KEY_EXCLUDE, "REGEXP", 0,
          "Leave out the functions whose names match; may be repeated", 0 },
        { "trim", KEY_TRIM, "PERCENT", 0,
          "Keep only the hottest functions that have PERCENT of the weight",
          0 },
        { 0 } };

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  switch (key)
    {
    case ARGP_KEY_INIT:
      state->child_inputs[0] = &request.output;
      break;
    case KEY_AGE:
      request.age = argument_percentage (state, "--age", arg);
      break;
    case KEY_EXCLUDE:
      if (!exclusion_init (arraddnptr (request.exclusions, 1), arg))
        argp_error (state, "--exclude takes a regular expression, not '%s'",
                    arg);
      break;
    case KEY_TRIM:
      request.trim = argument_percentage (state, "--trim", arg);
      if (request.trim == 0)
        argp_error (state, "--trim 0 would keep nothing; try --trim 99.9");
      break;
    case ARGP_KEY_ARGS:
      request.inputs = state->argv + state->next;
      for (char **input = request.inputs; *input; input++)
        if (merger_check_input (*input))
          argp_error (state, "'%s': %s", *input, merger_check_input (*input));
      break;
    case ARGP_KEY_SUCCESS:
      if (!request.inputs)
        argp_error (state, "give at least one profile");
      if (!request.output.path)
        argp_error (state, "name the result with -o FILE");
      break;
    default:
      return ARGP_ERR_UNKNOWN;
    }
  return 0;
}

static struct error *
merge (void)
{
  SCOPED (merger) merger
      = { .age = request.age, .exclusions = request.exclusions };
  struct error *err = profile_output_open (&request.output);
  for (char **input = request.inputs; *input && !err; input++)
    err = merger_add (&merger, *input);
  if (!err)
    err = merger_finish (&merger);
  if (!err && request.trim > 0)
    merger_trim (&merger, request.trim);
  if (!err)
    err = profile_output_write (&request.output, &merger.sum);
  profile_output_deinit (&request.output);
  return err;
}

static const struct argp_child children[]
    = { { .argp = &profile_output_argp }, { 0 } };

const struct subcommand merge_command = {
  "merge", "Add up profiles, or convert between their forms",
  .argp
  = { options, parse_option,
      .args_doc = "-o FILE [WEIGHT,]PROFILE...\n-o FILE @LIST...",
      .doc
      = "Add up profiles of any form, or convert one to another form."
        "\vA weight of N is the same as naming the profile N times.  "
        "One of N% gives it that share of the result, whatever its length.  "
        "A LIST has one [WEIGHT,]PROFILE on each line.  Any order or "
        "grouping gives the same bytes.",
      .children = children },
  .run = merge
};
