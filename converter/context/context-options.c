/* The options for calling contexts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/context/context-options.h"

#include "converter/util/arguments.h"

#include <stdlib.h>

#define DEEPEST_CONTEXT 64

const struct context_options default_context_options = {
  .max_depth = 16, .max_recursion = DEEPEST_CONTEXT, .cold_percent = 0.1
};

enum
{
  KEY_COLD = 256,
  KEY_DEPTH,
  KEY_RECURSION,
  KEY_UNWINDER_OUTPUT
};

static const struct argp_option options[] = {
  { "compress-recursion", KEY_RECURSION, "N", 0,
    "Fold the repeats of up to N calls in a context (default: -1, for any "
    "number)",
    0 },
  { "cold-contexts", KEY_COLD, "PERCENT", 0,
    "Merge a context with less than PERCENT of the samples into the base "
    "profile (default: 0.1)",
    0 },
  { "max-context-depth", KEY_DEPTH, "N", 0,
    "Keep the innermost N callers, up to 64; 0 ignores call stacks (default: "
    "16)",
    0 },
  { "show-unwinder-output", KEY_UNWINDER_OUTPUT, NULL, 0,
    "Print the ranges and branches of each context", 0 },
  { 0 }
};

static uint32_t
parse_recursion (struct argp_state *state, const char *text)
{
  char *end;
  long length = strtol (text, &end, 10);
  if (end == text || *end || length < -1)
    argp_error (state, "--compress-recursion takes a number from -1, not '%s'",
                text);
  return length == -1 || length > DEEPEST_CONTEXT ? DEEPEST_CONTEXT : length;
}

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  struct context_options *chosen = state->input;
  switch (key)
    {
    case ARGP_KEY_INIT:
      *chosen = default_context_options;
      break;
    case KEY_COLD:
      chosen->cold_percent
          = argument_percentage (state, "--cold-contexts", arg);
      break;
    case KEY_DEPTH:
      chosen->max_depth = argument_number (state, "--max-context-depth", arg,
                                           0, DEEPEST_CONTEXT);
      break;
    case KEY_RECURSION:
      chosen->max_recursion = parse_recursion (state, arg);
      break;
    case KEY_UNWINDER_OUTPUT:
      chosen->shows_unwinding = true;
      break;
    default:
      return ARGP_ERR_UNKNOWN;
    }
  return 0;
}

const struct argp context_options_argp
    = { .options = options, .parser = parse_option };
