/* Tests of the text form as people and llvm-profgen write it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/support/check.h"
#include "testsuite/support/profiles.h"

/* Check that GIVEN is written back with the functions EXPECTED.  */
static void
check_reads_as (const char *given, const char *expected)
{
  SCOPED (profile) profile = { 0 };
  CHECK_OK (profile_from_text (given, &profile));
  AUTO_FREE char *text = profile_as_text (&profile);
  const char *functions = text;
  while (*functions == '!')
    functions = strchr (functions, '\n') + 1;
  CHECK_STR (functions, expected);
}

static const char clean[] = "parse:80:12\n"
                            " 2.1: 40 lex:30 skip:10\n"
                            " 5: peek:40\n"
                            "  1: 40\n"
                            " !CFGChecksum: 7\n";

TEST (llvm_profgen_text_is_kept) { check_reads_as (clean, clean); }

TEST (files_as_people_save_them_read_alike)
{
  static const char *const variants[] = {
    "\xef\xbb\xbfparse:0:12\r\n 2.1: 40 lex:30 skip:10 \r\n\r\n 5: peek:0\r\n"
    "  1: 40\r\n !CFGChecksum: 7",
    "parse:0:12\r 2.1: 40 lex:30 skip:10\r 5: peek:0\r  1: 40\r"
    " !CFGChecksum: 7\r",
    "Profile of: today\n\n# By hand.\nparse:0:12\n\t!CFGChecksum: 7\n"
    "\t5: peek:0\n\t\t1: 40\n# More.\n\t2.1:\t40  skip:10\tlex:30\n",
    "  parse:0:12\n      2.1: 40 lex:30 skip:10\n      5: peek:0\n"
    "          1: 40\n      !CFGChecksum: 7\n      !Attributes: 1\n",
  };
  for (size_t i = 0; i < ARRAY_SIZE (variants); i++)
    check_reads_as (variants[i], clean);
}

TEST (a_title_may_end_with_the_time)
{
  check_reads_as ("Recorded 2024-01-02 10:11:12\nDate: 2024-01-02T10:11:12\n"
                  "Until 9:11:12\nT10:11:12\n 1: 11\n",
                  "T10:11:12\n 1: 11\n");
}

TEST (clones_add_up)
{
  check_reads_as ("f:9:1\n 1: 5\nf.constprop.0:9:2\n 1: 6\n"
                  "f.llvm.9:0:4\n 1: 7 g.isra.0:7\nf.part.0:0:100\n 2: 1\n",
                  "f:19:7\n 1: 18 g:7\n 2: 1\n");
}

TEST (names_may_hold_blanks_and_colons)
{
  check_reads_as ("a::f<int, b::c>:0:1\n 1: 3 operator new:2 x::y:1\n",
                  "a::f<int, b::c>:3:1\n 1: 3 operator\\x20new:2 x::y:1\n");
}

TEST (a_line_follows_its_most_reliable_points)
{
  check_reads_as ("f:0:0\n"
                  " !Statement: 1:3 10\n !Test: 1:5 20\n !Code: 1:7 30\n"
                  " !Test: 2:5 20\n 2:7: 30\n"
                  " 3:1: 4\n 3:2: 5\n"
                  " -1: 6\n",
                  "f:41:0\n"
                  " 65535: 6\n"
                  " 1: 10\n !Statement: 1:3 10\n !Test: 1:5 20\n"
                  " !Code: 1:7 30\n"
                  " 2: 20\n !Test: 2:5 20\n !Code: 2:7 30\n"
                  " 3: 5\n !Code: 3:1 4\n !Code: 3:2 5\n");
}

TEST (mistakes_are_reported_with_their_line)
{
  static const struct
  {
    const char *text, *message;
  } mistakes[] = {
    { "", "holds no profile" },
    { "Just some words.\n", "holds no profile" },
    { "f:12\n 1: 5\ng:0:0\n", "line 2: expected a function's heading" },
    { "f:0:0\n1: 5\n", "line 2: expected a function's heading" },
    { "f:0:0\n 1 5\n", "line 2: expected a count" },
    { "f:0:0\n 1: 5x\n", "line 2: expected a count" },
    { "f:0:0\n 1: -5\n", "line 2: expected a count" },
    { "f:0:0\n x: 5\n", "line 2: 'x' is not a number" },
    { "f:0:18446744073709551616\n", "line 1: '18446744073709551616' is not" },
    { ":0:0\n", "line 1: a function has no name" },
    { "f:0:0\n 1: 5 g\n", "line 2: 'g' is no call target" },
    { "f:0:0\n 1: 5+1\n", "line 2: a count has two parts" },
    { "f:0:0\n !Test: 1 5 g:1\n", "line 2: only code has call targets" },
    { "f:0:0\n 1: 5\n !Code: 1:2 6\n 2: 1\n", "line 2: this line disagrees" },
    { "f:0:0\n 1: 5 g:5\n !Code: 1:2 5 h:5\n", "line 2: this line disagrees" },
    { "f:0:3\n !Entry: 4\n", "line 2: this disagrees with the head" },
    { "f:0:0\n 1: 5\n !Line: 3\n", "line 3: !Line comes after counts" },
    { "f:0:0\n !Sorce: a.c\n", "line 2: '!Sorce' means nothing" },
    { "f:0:0\n!Evidence: timer\n", "line 2: !Evidence comes after" },
    { "!Evidence: luck\n", "line 1: unknown evidence" },
    { "!Evidence: timer scale=0\n", "line 1: the scale is 0" },
    { "!Evidence: timer period=1\n", "line 1: unknown setting" },
    { "!Format: 3\n", "line 1: unknown format 3" },
  };
  for (size_t i = 0; i < ARRAY_SIZE (mistakes); i++)
    {
      SCOPED (profile) profile = { 0 };
      CHECK_ERROR (profile_from_text (mistakes[i].text, &profile),
                   mistakes[i].message);
    }
}

TEST (nesting_past_the_limit_is_refused)
{
  AUTO_FREE char *text = NULL;
  size_t size;
  FILE *stream = open_memstream (&text, &size);
  fputs ("f:0:0\n", stream);
  for (int depth = 1; depth <= PROFILE_MAX_DEPTH; depth++)
    fprintf (stream, "%*s1: f:0\n", depth, "");
  fclose (stream);
  SCOPED (profile) profile = { 0 };
  CHECK_ERROR (profile_from_text (text, &profile), "line 513: calls are");
}

TEST (damaged_text_is_survived)
{
  size_t n_errors = 0;
  for (int seed = 0; seed < 1000; seed++)
    {
      static const char syntax[] = " \n:.!+@-\\[9";
      random_seed (seed);
      SCOPED (profile) written = { 0 };
      SCOPED (profile) read = { 0 };
      random_profile (&written, 2, random_next);
      AUTO_FREE char *text = profile_as_text (&written);
      text[random_below (strlen (text))]
          = syntax[random_below (sizeof syntax)];
      struct error *err = profile_from_text (text, &read);
      n_errors += err != NULL;
      error_free (err);
    }
  CHECK (n_errors > 500);
}
