/* The names of the files that hold probes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/profile/probe.h"

#include "common/util/base.h"

#define PREFIX "afdo-probes-"

char *
probe_file_name (struct probed_function function)
{
  return xasprintf (PREFIX "%" PRIu32 "-%" PRIu32, function.line,
                    function.checksum);
}

bool
probe_parse_file (const char *path, struct probed_function *function)
{
  const char *name = path ? lbasename (path) : "";
  if (!starts_with (name, PREFIX))
    return false;
  char *end;
  function->line = strtoul (name + strlen (PREFIX), &end, 10);
  function->checksum = *end == '-' ? strtoul (end + 1, &end, 10) : 0;
  return function->checksum != 0 && *end == 0;
}
