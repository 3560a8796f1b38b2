/* afdo compare: tell which of two commands is faster.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "converter/build/timing/commands.h"
#include "converter/build/timing/options.h"
#include "converter/cmd/subcommand.h"
#include "converter/util/display.h"

#include <math.h>

static struct
{
  const char *commands[N_SIDES];
  struct timing_options timing;
  bool race, json;
} request;

enum
{
  KEY_RACE = 256,
  KEY_JSON
};

static const struct argp_option options[]
    = { { "race", KEY_RACE, NULL, 0,
          "Run both at once on one core, which cancels most noise; only for "
          "commands that may run together",
          0 },
        { "json", KEY_JSON, NULL, 0, "Print the result as JSON", 0 },
        { 0 } };

static void
complete_request (struct argp_state *state)
{
  struct timing_options *timing = &request.timing;
  if (timing->has_rounds && timing->rounds == 0)
    argp_error (state, "--rounds 0 would compare nothing");
  if (request.race && timing->quantity == QUANTITY_ELAPSED)
    argp_error (state, "--race conflicts with --measure elapsed");
  /* Racers wait for each other.  */
  timing->has_quantity |= request.race;
}

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  switch (key)
    {
    case ARGP_KEY_INIT:
      state->child_inputs[0] = &request.timing;
      break;
    case KEY_RACE:
      request.race = true;
      break;
    case KEY_JSON:
      request.json = true;
      break;
    case ARGP_KEY_ARG:
      if (!arg[strspn (arg, " \t\n")])
        argp_error (state, "a command is empty");
      if (state->arg_num < N_SIDES)
        request.commands[state->arg_num] = arg;
      break;
    case ARGP_KEY_END:
      if (state->arg_num != N_SIDES)
        argp_error (state, "give exactly two commands, each in quotes, as in "
                           "'./old input' './new input'");
      complete_request (state);
      break;
    default:
      return ARGP_ERR_UNKNOWN;
    }
  return 0;
}

static void
print_json (const struct timing *timing)
{
  const struct speedup *speedup = &timing->speedup;
  json_t *ratios = json_array ();
  ARRAY_FOR_EACH (ratio, timing->ratios[timing->quantity])
    json_array_append_new (ratios, json_real (*ratio));
  json_print (stdout,
              json_pack ("{sf sf so ss ss so}", "speedup", speedup->median,
                         "low", speedup->low, "high",
                         isfinite (speedup->high) ? json_real (speedup->high)
                                                  : json_null (),
                         "verdict", verdict_names[speedup->verdict], "measure",
                         timing_quantity_name (timing), "ratios", ratios));
}

static struct error *
run (void)
{
  SCOPED (timing) timing = { 0 };
  struct error *err = time_commands (&timing, &request.timing,
                                     request.commands, request.race);
  if (err)
    return err;
  if (!request.timing.has_quantity)
    timing_warn_of_elapsed (&timing);
  if (request.json)
    print_json (&timing);
  else
    {
      speedup_print (&timing.speedup, timing_quantity_name (&timing), stdout);
      speedup_print_verdict (&timing.speedup, "the second command", stdout);
    }
  return NULL;
}

static const struct argp_child children[]
    = { { .argp = &timing_argp }, { 0 } };

const struct subcommand compare_command
    = { "compare", "Tell which of two commands is faster",
        .argp
        = { options, parse_option, .children = children,
            .args_doc = "COMMAND_A COMMAND_B",
            .doc = "Run two shell commands until it is clear whether B is "
                   "faster or slower than A."
                   "\vThe speed-up is A's time over B's.  The exit status is "
                   "0 whatever the verdict, and 1 if a command fails." },
        .run = run };
