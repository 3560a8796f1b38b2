/* Tests of the names of the files that probes lie in.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/profile/probe.h"
#include "testsuite/support/check.h"

TEST (a_name_is_recognized_in_any_directory)
{
  static const char *const directories[] = { "", "/src/", "afdo-probes-1-2/" };
  AUTO_FREE char *name = probe_file_name (
      (struct probed_function){ .line = 12, .checksum = UINT32_MAX });
  for (size_t i = 0; i < ARRAY_SIZE (directories); i++)
    {
      AUTO_FREE char *path = concat (directories[i], name, NULL);
      struct probed_function function = { 0 };
      CHECK (probe_parse_file (path, &function));
      CHECK_EQ (function.line, 12);
      CHECK_EQ (function.checksum, UINT32_MAX);
    }
}

TEST (a_source_file_is_no_file_of_probes)
{
  struct probed_function function;
  CHECK (!probe_parse_file (NULL, &function));
  CHECK (!probe_parse_file ("afdo-probes-1-2.c", &function));
  CHECK (!probe_parse_file ("afdo-probes-1-2/main.c", &function));
}
