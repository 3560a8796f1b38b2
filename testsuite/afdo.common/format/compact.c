/* Tests of the compact text form.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/profile-file.h"
#include "common/profile/provenance.h"
#include "common/util/error.h"
#include "testsuite/support/check.h"
#include "testsuite/support/profiles.h"

#define HEADING "!Format: 2\n!Evidence: branch scale=10\n!Form: compact\n"

static const char example[]
    = HEADING "function parse entry=12 source=src/a.c line=10\n"
              " 40 2:3sc 2:7.1c=lex@src/a.c:30=skip:10\n"
              " 0 3:5cst\n"
              " values Size 2:3 8:30 512+:10; Trips 3:5 2:4\n"
              " inline 5:9 peek entry=40 digest=7 fingerprint=1:N1\n"
              "  40 1:6ct\n"
              "function scan entry=1 source=src/b.c fingerprint=1\n"
              " 5 1c\n"
              "unsampled src/a.c lex\n";

static void
write_text_file (const char *text)
{
  FILE *stream = fopen ("profile", "w");
  fputs (text, stream);
  fclose (stream);
}

static void
keep_branch_counts (struct counts *counts, const void *unused ATTRIBUTE_UNUSED)
{
  counts->of[EVIDENCE_TIMER] = 0;
}

TEST (what_is_written_reads_back)
{
  for (int seed = 0; seed < 100; seed++)
    {
      random_seed (seed);
      SCOPED (profile) any = { 0 };
      SCOPED (profile) written = { 0 };
      random_profile (&any, 20, random_next);
      any.totals[EVIDENCE_TIMER] = (struct evidence_total){ 0 };
      profile_copy_heading (&written, &any);
      ARRAY_FOR_EACH (function, any.functions)
        {
          instance_change_counts (*function, keep_branch_counts, NULL);
          if (instance_was_sampled (&any, *function))
            profile_add_function (&written, *function);
        }
      profile_sort (&written);
      FILE *stream = fopen ("profile", "w");
      profile_write_compact (&written, stream);
      fclose (stream);

      SCOPED (profile) read = { 0 };
      CHECK_OK (profile_read ("profile", &read));
      CHECK_EQ (profile_hash (&read), profile_hash (&written));
      SCOPED (profile_reader) reader;
      CHECK_OK (profile_reader_init (&reader, "profile"));
      struct profile_summary summary;
      profile_summarize (&written, &summary);
      CHECK (memcmp (&summary, &reader.summary, sizeof summary) == 0);
    }
}

TEST (a_compilation_parses_only_what_it_asks_for)
{
  write_text_file (example);
  SCOPED (profile_reader) reader;
  CHECK_OK (profile_reader_init (&reader, "profile"));
  CHECK_EQ (arrlen (reader.profile.functions), 0);
  CHECK_EQ (reader.summary.total, 1250);
  CHECK_OK (profile_reader_load_file (&reader, "/elsewhere/b.c"));
  CHECK_EQ (arrlen (reader.profile.functions), 1);
  CHECK (strcmp (reader.profile.functions[0]->fingerprint, "N1") == 0);
  CHECK_OK (profile_reader_load_holders (&reader, "peek"));
  CHECK_OK (profile_reader_load (&reader, "parse"));
  CHECK_EQ (arrlen (reader.profile.functions), 2);
  CHECK_OK (profile_reader_load (&reader, "lex"));
  CHECK_EQ (arrlen (reader.profile.functions), 3);
}

TEST (line_ends_and_comments_do_not_change_the_id)
{
  AUTO_FREE char *text = xstrdup ("A title\r\n");
  AUTO_FREE char *copy = xstrdup (example);
  for (char *rest = copy, *line; (line = strsep (&rest, "\n"));)
    text = reconcat (text, text, line, "\r\n\r\n# A note\r\n", NULL);
  SCOPED (profile) plain = { 0 };
  SCOPED (profile) varied = { 0 };
  CHECK_OK (profile_from_text (example, &plain));
  CHECK_OK (profile_from_text (text, &varied));
  CHECK_EQ (profile_hash (&varied), profile_hash (&plain));
  CHECK_EQ (profile_id (&varied), profile_id (&plain));
}

TEST (faults_are_named_with_their_lines)
{
  static const char *const cases[][2] = {
    { "function f\n<<<<<<< HEAD\n", "line 5: expected 'function'" },
    { " 5 1c\n", "line 4: an indented line" },
    { "function f\n 5 1x\n", "line 5: '1x' is no point" },
    { "function f\n 5 1s=g\n", "line 5: '1s' is no point" },
    { "function f\n 5x 1c\n", "line 5: '5x' is not a number" },
    { "function f size=1\n", "line 4: unknown setting 'size'" },
    { "function f\n values Colour 1 2:3\n", "line 5: unknown kind" },
    { "function f\nfunction f\n", "line 5: this function is given twice" },
    { "function\n", "line 4: a function has no name" },
  };
  for (size_t i = 0; i < ARRAY_SIZE (cases); i++)
    {
      AUTO_FREE char *text = concat (HEADING, cases[i][0], NULL);
      SCOPED (profile) profile = { 0 };
      struct error *err = profile_from_text (text, &profile);
      CHECK (err && strstr (err->message, cases[i][1]));
      error_free (err);
    }
}

TEST (no_changed_byte_does_harm)
{
  for (size_t i = strlen (HEADING); example[i]; i++)
    for (const char *byte = " \n=:@;0c"; *byte; byte++)
      {
        AUTO_FREE char *text = xstrdup (example);
        text[i] = *byte;
        SCOPED (profile) profile = { 0 };
        struct error *err = profile_from_text (text, &profile);
        CHECK (!err || strstr (err->message, ": line "));
        error_free (err);
      }
}
