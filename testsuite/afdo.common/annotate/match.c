/* Matching inline contexts, on bodies built by hand.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/match.h"
#include "testsuite/support/check.h"
#include "testsuite/support/profiles.h"

#define MAX_FRAMES 8

struct call
{
  const char *callee;
  uint32_t parent;
  struct position at;
};

/* Match the function "f", with the N inlined CALLS, against the text PROFILE.
   Check that its contexts are as EXPECTED: for each call, the entries of the
   instance that it matched, "skipped" or "none".  */
static void
check_match (const char *profile, const struct call *calls, size_t n,
             const char *expected)
{
  SCOPED (catalog) catalog = { 0 };
  save_bytes ("profile", profile, strlen (profile));
  CHECK_OK (catalog_init (&catalog, "profile", "/src/a.c", 13));
  /* Otherwise a call on another line would be taken to have moved.  */
  catalog.no_recovery = true;
  struct body_frame frames[MAX_FRAMES]
      = { { .function = catalog_declare (&catalog, "f", "f", LINKAGE_PUBLIC,
                                         "/src/a.c", 1) } };
  for (size_t i = 0; i < n; i++)
    frames[i + 1] = (struct body_frame){
      .function = catalog_declare (&catalog, calls[i].callee, calls[i].callee,
                                   LINKAGE_PUBLIC, "/src/a.c", 1),
      .parent = calls[i].parent,
      .call = calls[i].at,
    };
  const struct body body = { .n_frames = n + 1, .frames = frames };

  SCOPED (body_outline) outline;
  body_outline_init (&outline, &catalog, &body);
  SCOPED (match) match;
  match_init (&match, &catalog, &outline,
              catalog_own_profile (&catalog, frames->function));
  char *found = xstrdup ("");
  for (size_t i = 1; i <= n; i++)
    {
      const struct frame_match *frame = &match.frames[i];
      AUTO_FREE char *word
          = frame->instance
                ? xasprintf ("%.0f",
                             instance_entries (&catalog, frame->instance))
                : xstrdup (frame->kind == MATCH_SKIPPED ? "skipped" : "none");
      found = reconcat (found, found, i > 1 ? " " : "", word, NULL);
    }
  CHECK_STR (found, expected);
  free (found);
}

#define CHECK_MATCH(profile, expected, ...)                                   \
  check_match (profile, (struct call[]){ __VA_ARGS__ },                       \
               ARRAY_SIZE (((struct call[]){ __VA_ARGS__ })), expected)

/* Frame PARENT calls NAME from LINE.  */
#define CALL(parent, line, name) AT (parent, line, 0, 0, name)
#define AT(parent, line, column, discriminator, name)                         \
  {                                                                           \
    name, parent, { line, column, discriminator }                             \
  }

static const char chain[] = "f:9:9\n"
                            " 1: g:9\n"
                            "  0: 5\n"
                            "  2: h:4\n"
                            "   0: 4\n";

TEST (frames_match_from_the_outside_in)
{
  CHECK_MATCH (chain, "5 4", CALL (0, 1, "g"), CALL (1, 2, "h"));
  CHECK_MATCH (chain, "5 4 skipped none", CALL (0, 1, "g"), CALL (1, 2, "h"),
               CALL (2, 1, "i"), CALL (3, 1, "j"));
}

TEST (a_frame_missing_further_up_gives_no_false_match)
{
  CHECK_MATCH (chain, "skipped none", CALL (0, 1, "i"), CALL (1, 2, "h"));
  CHECK_MATCH (chain, "skipped none", CALL (0, 3, "g"), CALL (1, 2, "h"));
}

TEST (a_frame_that_the_body_lacks_is_passed_over)
{
  CHECK_MATCH (chain, "4", CALL (0, 1, "h"));
  /* Not if the body has that frame too, nor if there is a choice.  */
  CHECK_MATCH (chain, "5 skipped", CALL (0, 1, "g"), CALL (0, 1, "h"));
  CHECK_MATCH ("f:9:9\n 1: g:9\n  1: h:5\n   0: 5\n  2: h:4\n   0: 4\n",
               "skipped", CALL (0, 1, "h"));
}

TEST (columns_and_discriminators_tell_calls_apart)
{
  CHECK_MATCH ("f:9:9\n"
               " 1: g:7\n  !Call: 1:3\n  0: 7\n"
               " 1: g:2\n  !Call: 1:9\n  0: 2\n",
               "2 7", AT (0, 1, 9, 0, "g"), AT (0, 1, 3, 0, "g"));
  CHECK_MATCH ("f:9:9\n 1.1: g:7\n  0: 7\n 1.2: g:2\n  0: 2\n", "2 7",
               AT (0, 1, 9, 2, "g"), AT (0, 1, 3, 1, "g"));
}

TEST (variants_of_a_constructor_match_but_template_instances_do_not)
{
  CHECK_MATCH ("f:9:9\n 1: _ZN1AC4Ev:7\n  0: 7\n 2: _Z1gILi1EEvv:2\n  0: 2\n",
               "7 skipped", CALL (0, 1, "_ZN1AC2Ev"),
               CALL (0, 2, "_Z1gILi2EEvv"));
}
