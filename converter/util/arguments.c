/* Arguments that several commands take.  A bad one is a usage error.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/util/arguments.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "common/util/params.h"
#include "converter/util/command.h"

#include <libiberty/safe-ctype.h>

uint64_t
argument_number (struct argp_state *state, const char *option,
                 const char *text, uint64_t least, uint64_t most)
{
  char *end;
  errno = 0;
  uint64_t number = strtoull (text, &end, 10);
  if (!ISDIGIT (*text) || *end || errno || number < least || number > most)
    argp_error (state,
                "%s takes a whole number from %" PRIu64 " to %" PRIu64
                ", not '%s'",
                option, least, most, text);
  return number;
}

double
argument_percentage (struct argp_state *state, const char *option,
                     const char *text)
{
  char *end;
  double percent = strtod (text, &end);
  if (end == text || (*end && strcmp (end, "%") != 0)
      || !(percent >= 0 && percent <= 100))
    argp_error (state, "%s takes a percentage from 0 to 100, not '%s'", option,
                text);
  return percent;
}

double
argument_seconds (struct argp_state *state, const char *option,
                  const char *text)
{
  char *end;
  double seconds = strtod (text, &end);
  if (*end || !(seconds > 0 && seconds <= INT32_MAX))
    argp_error (state, "%s takes a number of seconds, not '%s'", option, text);
  return seconds;
}

bool
argument_ranking (struct argp_state *state, int key, const char *text,
                  struct ranking_options *options)
{
  if (key == KEY_TOP)
    {
      size_t top = argument_number (state, "--top", text, 0, INT32_MAX);
      options->top = top ? top : SIZE_MAX;
    }
  else if (key == KEY_THRESHOLD)
    options->threshold = argument_percentage (state, "--threshold", text);
  else if (key == KEY_RANKING_JSON)
    options->json = true;
  else
    return false;
  return true;
}

error_t
argument_profiles (struct argp_state *state, int key, const char *text,
                   const char **paths, unsigned n)
{
  if (key == ARGP_KEY_ARG && state->arg_num < n)
    paths[state->arg_num] = text;
  else if (key == ARGP_KEY_ARG || (key == ARGP_KEY_END && state->arg_num < n))
    argp_error (state, "give exactly %s",
                n == 1 ? "one profile" : "two profiles");
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

void
argument_check (struct argp_state *state, const char *prefix,
                struct error *err)
{
  if (!err)
    return;
  const char *message = strdupa (err->message);
  error_free (err);
  argp_error (state, "%s%s", prefix, message);
}

void
argument_param (struct argp_state *state, const char *setting)
{
  if (strcmp (setting, "help") == 0)
    {
      params_print (PARAM_CONVERTER, stdout);
      exit (command_finish (NULL));
    }
  argument_check (state, "", params_set (PARAM_CONVERTER, setting));
}
