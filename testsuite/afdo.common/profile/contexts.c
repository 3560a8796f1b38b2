/* Tests of calling contexts in the profile and in its forms.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/profile/contexts.h"
#include "testsuite/support/check.h"
#include "testsuite/support/profiles.h"

static const char two_callers[] = "[foo]:1:1\n 2: 1\n"
                                  "[main]:14:1\n 1: 14 foo:14\n"
                                  "[main:1 @ foo]:43:14\n"
                                  " !Context: called\n"
                                  " 2: 14\n 3: 29 bar:14\n"
                                  "[main:1 @ foo:3 @ bar]:14:14\n 1: 14\n"
                                  " !CFGChecksum: 7\n";

static void
check_functions (struct profile *profile, const char *expected)
{
  AUTO_FREE char *text = profile_as_text (profile);
  const char *functions = text;
  while (*functions == '!')
    functions = strchr (functions, '\n') + 1;
  CHECK_STR (functions, expected);
}

TEST (contexts_read_back_whole)
{
  SCOPED (profile) profile = { 0 };
  CHECK_OK (profile_from_text (two_callers, &profile));
  check_functions (&profile, two_callers);
}

TEST (llvm_profgen_lists_contexts_in_any_order)
{
  SCOPED (profile) profile = { 0 };
  CHECK_OK (profile_from_text ("[main:1 @ foo:3.2 @ bar]:84:0\n 1: 14\n"
                               " !Attributes: 1\n"
                               "[main:1 @ foo.llvm.7]:309:2\n 2: 14\n"
                               "[main:65535 @ foo]:9:0\n 2: 1\n",
                               &profile));
  check_functions (&profile, "[main]:0:0\n"
                             "[main:65535 @ foo]:1:0\n 2: 1\n"
                             "[main:1 @ foo]:14:2\n 2: 14\n"
                             "[main:1 @ foo:3.2 @ bar]:14:0\n 1: 14\n");
}

TEST (contexts_fold_into_base_profiles)
{
  SCOPED (profile) profile = { 0 };
  SCOPED (profile) chosen = { 0 };
  SCOPED (profile) none = { 0 };
  CHECK_OK (profile_from_text (two_callers, &profile));
  profile_with_chosen_contexts (&profile, &chosen);
  check_functions (&chosen, "[foo]:44:15\n 2: 15\n 3: 29 bar:14\n"
                            "[foo:3 @ bar]:14:14\n 1: 14\n !CFGChecksum: 7\n"
                            "[main]:14:1\n 1: 14 foo:14\n");
  profile_without_contexts (&profile, &none);
  check_functions (&none, "bar:14:14\n 1: 14\n !CFGChecksum: 7\n"
                          "foo:44:15\n 2: 15\n 3: 29 bar:14\n"
                          "main:14:1\n 1: 14 foo:14\n");
}

TEST (an_inlined_context_is_no_longer_a_call)
{
  SCOPED (profile) profile = { 0 };
  CHECK_OK (profile_from_text ("[f]:0:1\n 1: 30 g:20 h:10\n 2: 5 g:5\n"
                               "[f:1 @ g]:0:15\n[f:2 @ g]:0:6\n",
                               &profile));
  instance_inline_contexts (profile.functions[0]);
  check_functions (&profile, "[f]:35:1\n 1: 30 h:10 g:5\n 2: 5\n"
                             " !Code: 2 5 g:0\n"
                             "[f:1 @ g]:0:15\n[f:2 @ g]:0:6\n");
}

TEST (malformed_contexts_are_refused)
{
  static const char *const cases[][2]
      = { { "[main @ foo]:1:1\n", "a caller has no position" },
          { "[main:x @ foo]:1:1\n", "line 1" },
          { "[main:1 @ ]:1:1\n", "has no name" },
          { "[main:1 @ f]:1:1\n !Context: hot\n", "unknown context 'hot'" },
          { "[main]:1:1\n !Context: called\n", "means nothing here" } };
  for (size_t i = 0; i < ARRAY_SIZE (cases); i++)
    {
      SCOPED (profile) profile = { 0 };
      CHECK_ERROR (profile_from_text (cases[i][0], &profile), cases[i][1]);
    }
}

TEST (depth_is_limited)
{
  AUTO_FREE char *text = xstrdup ("f]:1:1\n");
  for (int i = 0; i < PROFILE_MAX_DEPTH; i++)
    text = reconcat (text, "f:1 @ ", text, NULL);
  text = reconcat (text, "[", text, NULL);
  SCOPED (profile) profile = { 0 };
  CHECK_ERROR (profile_from_text (text, &profile), "more than 512 deep");
}

/* Add FROM to TO, with a random one of the first N_KINDS for each call.  */
static void
add_with_kinds (struct profile *profile, struct instance *to,
                const struct instance *from, unsigned n_kinds)
{
  struct instance own = *from;
  own.inlined = NULL;
  instance_add (profile, to, &own);
  ARRAY_FOR_EACH (callee, from->inlined)
    add_with_kinds (profile,
                    instance_callee (profile, to, (*callee)->call,
                                     &(*callee)->id, random_below (n_kinds)),
                    *callee, n_kinds);
}

static void
random_contexts (struct profile *profile, unsigned n_kinds)
{
  SCOPED (profile) plain = { 0 };
  random_profile (&plain, 8, random_next);
  memcpy (profile->totals, plain.totals, sizeof plain.totals);
  ARRAY_FOR_EACH (function, plain.functions)
    add_with_kinds (profile,
                    profile_function (profile, &(*function)->id,
                                      (*function)->shape,
                                      (*function)->compiler),
                    *function, n_kinds);
}

static void
check_same (struct profile *a, struct profile *b)
{
  AUTO_FREE char *first = profile_as_text (a);
  AUTO_FREE char *second = profile_as_text (b);
  CHECK_STR (first, second);
}

TEST (random_contexts_survive_the_text_form)
{
  for (int seed = 0; seed < 100; seed++)
    {
      random_seed (seed);
      SCOPED (profile) profile = { 0 };
      SCOPED (profile) read = { 0 };
      random_contexts (&profile, N_INSTANCE_KINDS);
      AUTO_FREE char *text = profile_as_text (&profile);
      CHECK_OK (profile_from_text (text, &read));
      check_same (&read, &profile);
    }
}

TEST (chosen_contexts_survive_the_gcov_file)
{
  for (int seed = 0; seed < 50; seed++)
    {
      random_seed (seed);
      SCOPED (profile) profile = { 0 };
      SCOPED (profile) read = { 0 };
      SCOPED (buffer) file = { 0 };
      random_contexts (&profile, INSTANCE_CHOSEN + 1);
      profile_as_gcov (&profile, 12, &file);
      save_bytes ("file", file.bytes, arrlenu (file.bytes));
      CHECK_OK (profile_read ("file", &read));
      check_same (&read, &profile);
    }
}
