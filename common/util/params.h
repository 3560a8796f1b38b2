/* The numbers that steer decisions.  params.def lists them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_PARAMS_H
#define AFDO_UTIL_PARAMS_H

#include <stdio.h>

/* The program whose decisions a parameter steers.  */
enum param_owner
{
  PARAM_PLUGIN,
  PARAM_CONVERTER
};

struct params
{
#define DEFPARAM(owner, type, name, initial, least, most, meaning) type name;
#include "common/util/params.def"
#undef DEFPARAM
};

/* Only params_set changes these, before any work begins.  */
extern struct params params;

/* Carry out SETTING, which is "NAME=VALUE" for a parameter of OWNER.  */
struct error *params_set (enum param_owner owner, const char *setting);

/* List the parameters of OWNER.  */
void params_print (enum param_owner owner, FILE *stream);

#endif
