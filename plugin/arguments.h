/* The plugin's arguments.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_ARGUMENTS_H
#define AFDO_PLUGIN_ARGUMENTS_H

extern "C"
{
#include "common/util/params.h"
}

/* Each is null if it was not given, and empty if it was without a value.  */
struct plugin_arguments
{
  const char *no_deps;
  const char *no_recovery;
  const char *no_replay;
  const char *compact;
  const char *summary;
  const char *graph;
  const char *probes;
};

extern plugin_arguments arguments;

/* Set ARGUMENTS from INFO.  Return false after reporting an error.  */
bool parse_arguments (const plugin_name_args *info);

/* Whether the source being compiled is one that is to do without the
   profile.  */
bool unit_is_excluded ();

/* Return the text for "gcc --help -v".  */
const char *arguments_help ();

#endif
