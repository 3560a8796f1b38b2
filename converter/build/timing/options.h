/* The options of the commands that time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_TIMING_OPTIONS_H
#define AFDO_BUILD_TIMING_OPTIONS_H

#include <argp.h>

/* A child parser whose input is a struct timing_options.  */
extern const struct argp timing_argp;

#endif
