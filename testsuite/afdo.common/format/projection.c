/* Tests of what a stock GCC is given.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/projection.h"
#include "testsuite/support/check.h"
#include "testsuite/support/profiles.h"

static void
check_projection (const char *given, unsigned gcc_major, const char *expected)
{
  SCOPED (profile) profile = { 0 };
  CHECK_OK (profile_from_text (given, &profile));
  SCOPED (projection) projection;
  projection_init (&projection, &profile, gcc_major);
  AUTO_FREE char *text = profile_as_text (&projection.profile);
  CHECK_STR (strstr (text, "weight=0\n") + strlen ("weight=0\n"), expected);
}

TEST (discriminators_reach_only_a_gcc_that_shares_them)
{
  const char *given = "f:0:5\n !Compiler: 14\n 1.1: 9\n 1.2: 3\n";
  check_projection (given, 12, "f:9:5\n 1: 9\n");
  check_projection (given, 13, "f:12:5\n 1.1: 9\n 1.2: 3\n");
  check_projection (given, 16, "f:9:5\n 1: 9\n");
}

TEST (an_inlined_call_counts_on_its_line_too)
{
  const char *given = "f:0:5\n !Compiler: 12\n 1:7: g:0\n  !Entry: 5\n  2: 4\n"
                      " 3: cold:0\n  1: 0\n"
                      "unused:0:0\n";
  check_projection (given, 12,
                    "f:9:5\n 1: 5\n 1: g:4\n  2: 4\n 3: cold:0\n  1: 0\n");
  check_projection (given, 13,
                    "f:17:5\n 1: 5\n 1: g:4\n  2: 4\n"
                    " 1.1: g:2\n  0: 2\n 1.2: g:2\n  0: 2\n"
                    " 1.3: g:2\n  0: 2\n 1.4: g:2\n  0: 2\n"
                    " 3: cold:0\n  1: 0\n");
}

TEST (another_converters_function_is_left_as_it_is)
{
  const char *given = "f:13:0\n 1.1: 9\n 1.2: _ZN1AC1Ev:4\n  2: 4\n";
  check_projection (given, 15, given);
  check_projection (given, 16, given);
}

TEST (a_function_entered_once_keeps_its_hot_loop)
{
  check_projection (
      "main:0:0\n !Compiler: 12\n 1: 0\n !Test: 2 900\n 3: 950\n", 12,
      "main:1850:900\n 1: 0\n 2: 900\n 3: 950\n");
}

TEST (of_namesakes_the_hottest_is_kept)
{
  check_projection ("f:0:1\n !Source: a.c\n 1: 5\n"
                    "f:0:1\n !Source: /x/b.h\n !Unit: one.c\n 2: 3\n"
                    "f:0:1\n !Source: /y/b.h\n !Unit: two.c\n 2: 3\n",
                    16, "f:6:2\n 2: 6\n");
}

TEST (names_with_dots_do_not_reach_a_gcc_that_cuts_them)
{
  const char *given = "f:0:2\n !Compiler: 12\n 1: 2\n"
                      "f._omp_fn.0:0:2\n !Compiler: 12\n 1: 90\n"
                      "nested.3:0:2\n 1: 2 f._omp_fn.0:2\n";
  check_projection (given, 12, "nested:2:2\n 1: 2\n");
  check_projection (given, 16,
                    "f:2:2\n 1: 2\nf._omp_fn.0:90:2\n 1: 90\n"
                    "nested.3:2:2\n 1: 2 f._omp_fn.0:2\n");
}

TEST (a_name_from_two_files_has_none)
{
  SCOPED (profile) profile = { 0 };
  CHECK_OK (profile_from_text ("f:0:1\n !Source: /src/a.c\n"
                               " 1: g:0\n  !Source: a.c\n"
                               " 2: g:0\n  !Source: b.c\n",
                               &profile));
  SCOPED (projection) projection;
  projection_init (&projection, &profile, 16);
  CHECK_STR (projection_file (&projection, "f"), "a.c");
  CHECK (!projection_file (&projection, "g"));
}
