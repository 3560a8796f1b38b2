/* Tests of output files that appear whole or not at all.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/util/output.h"
#include "testsuite/support/check.h"

#include <glob.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void
write_output (const char *path, const char *text, bool commit)
{
  SCOPED (output) output;
  CHECK_OK (output_init (&output, path));
  fputs (text, output.stream);
  if (commit)
    CHECK_OK (output_commit (&output));
}

/* Check that "out" holds TEXT, and that no temporary file is beside it.  */
static void
check_out (const char *text)
{
  char line[80];
  FILE *stream = fopen ("out", "r");
  CHECK (stream && fgets (line, sizeof line, stream));
  fclose (stream);
  CHECK_STR (line, text);
  glob_t found;
  CHECK_EQ (glob ("out?*", 0, NULL, &found), GLOB_NOMATCH);
}

TEST (only_a_commit_replaces_the_file)
{
  write_output ("out", "first", true);
  write_output ("out", "second", false);
  check_out ("first");
  write_output ("out", "third", true);
  check_out ("third");
}

TEST (links_and_modes_are_kept)
{
  struct stat status;
  umask (022);
  write_output ("out", "first", true);
  CHECK (stat ("out", &status) == 0 && (status.st_mode & 0777) == 0644);
  CHECK (chmod ("out", 0640) == 0 && symlink ("out", "link") == 0);
  write_output ("link", "second", true);
  check_out ("second");
  CHECK (stat ("out", &status) == 0 && (status.st_mode & 0777) == 0640);
}

TEST (a_signal_removes_the_temporary_file)
{
  signal (SIGTERM, SIG_DFL);
  write_output ("out", "first", true);
  if (fork () == 0)
    {
      struct output output;
      CHECK_OK (output_init (&output, "out"));
      raise (SIGTERM);
      _exit (0);
    }
  int status;
  CHECK (wait (&status) > 0 && WIFSIGNALED (status));
  check_out ("first");
}

TEST (failures_name_the_file)
{
  SCOPED (output) missing;
  CHECK_ERROR (output_init (&missing, "no/out"), "no/out: cannot create");
  SCOPED (output) full;
  CHECK_OK (output_init (&full, "/dev/full"));
  fputs ("text", full.stream);
  CHECK_ERROR (output_commit (&full), "/dev/full: cannot write: No space");
}
