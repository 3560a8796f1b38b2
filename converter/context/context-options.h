/* The options for calling contexts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONTEXT_CONTEXT_OPTIONS_H
#define AFDO_CONTEXT_CONTEXT_OPTIONS_H

#include <argp.h>
#include <stdbool.h>
#include <stdint.h>

struct context_options
{
  uint32_t max_depth;     /* The most callers in a context; 0 for none.  */
  uint32_t max_recursion; /* The longest run of calls whose repeats fold.  */
  double cold_percent;    /* A context with less of the run is cold.  */
  bool lists_all_hot;     /* Keep even those that are not worth inlining.  */
  bool shows_unwinding;
};

extern const struct context_options default_context_options;

/* Its input is a struct context_options, to which it gives the defaults.  */
extern const struct argp context_options_argp;

#endif
