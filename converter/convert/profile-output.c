/* Writing a profile where and how the command line asks.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/convert/profile-output.h"

#include "common/format/profile-file.h"
#include "common/format/projection.h"
#include "common/profile/provenance.h"
#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/util/programs.h"

#include <unistd.h>

#define OLDEST_GCC 12

enum
{
  KEY_GCC = 0x1000,
  KEY_GCOV_VERSION,
  KEY_FORMAT,
  KEY_LABEL
};

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  struct profile_output *output = state->input;
  switch (key)
    {
    case 'o':
      output->path = arg;
      break;
    case KEY_GCC:
      output->gcc = arg;
      break;
    case KEY_GCOV_VERSION:
      if (strcmp (arg, "2") != 0 && strcmp (arg, "3") != 0)
        argp_error (state,
                    "--gcov-version takes 2 (GCC 12 to 15) or 3 (GCC 16), "
                    "not '%s'",
                    arg);
      output->gcov_version = *arg - '0';
      break;
    case KEY_FORMAT:
      output->as_text = strcmp (arg, "text") == 0;
      if (!output->as_text && strcmp (arg, "gcov") != 0)
        argp_error (state, "--format takes gcov or text, not '%s'", arg);
      break;
    case KEY_LABEL:
      output->label = arg;
      break;
    case ARGP_KEY_END:
      if (output->gcc && output->gcov_version)
        argp_error (state, "--gcc conflicts with --gcov-version");
      break;
    default:
      return ARGP_ERR_UNKNOWN;
    }
  return 0;
}

static const struct argp_option options[]
    = { { "output", 'o', "FILE", 0, "Write the profile to FILE", 0 },
        { "gcc", KEY_GCC, "CC", 0,
          "Write it for the compiler CC (default: gcc)", 0 },
        { "gcov-version", KEY_GCOV_VERSION, "N", 0,
          "Write it for GCC 12 to 15 (2) or for GCC 16 (3)", 0 },
        { "format", KEY_FORMAT, "FORMAT", 0, "gcov (the default) or text", 0 },
        { "label", KEY_LABEL, "TEXT", 0,
          "Label it, as with a release or a workload", 0 },
        { 0 } };

const struct argp profile_output_argp
    = { .options = options, .parser = parse_option };

/* Return the major version of the compiler that COMMAND runs, or 0.  */
static unsigned
ask_major_version (const char *command)
{
  AUTO_FREE char *line = concat (command, " -dumpversion", NULL);
  char **words = buildargv (line);
  AUTO_FREE char *answer = program_answer ((const char *const *)words);
  freeargv (words);
  return answer ? strtoul (answer, NULL, 10) : 0;
}

struct error *
profile_output_choose_compiler (struct profile_output *output)
{
  if (output->as_text || output->gcov_version || output->gcc_major)
    return NULL;
  unsigned major = ask_major_version (output->gcc ? output->gcc : "gcc");
  if (major >= OLDEST_GCC)
    output->gcc_major = major;
  else if (output->gcc)
    return error_new ("%s: does not run as GCC %d or later; name such a "
                      "compiler with --gcc, or give --gcov-version",
                      output->gcc, OLDEST_GCC);
  return NULL;
}

struct error *
profile_output_open (struct profile_output *output)
{
  struct error *err = profile_output_choose_compiler (output);
  if (!err)
    err = output_init (&output->file, output->path);
  if (!err && !output->as_text && isatty (fileno (output->file.stream)))
    return error_new ("%s: is a terminal; name a file with -o, or add "
                      "--format text",
                      output->file.path);
  return err;
}

/* With no compiler to ask, write for the newest one that built the program, as
   far as the gcov VERSION allows.  */
static unsigned
guess_major_version (const struct profile *profile, unsigned version)
{
  const unsigned last_of_version_2 = FIRST_GCC_OF_VERSION_3 - 1;
  unsigned major = 0;
  ARRAY_FOR_EACH (function, profile->functions)
    if ((*function)->compiler > major)
      major = (*function)->compiler;
  if (version == 3)
    return major > last_of_version_2 ? major : FIRST_GCC_OF_VERSION_3;
  return !major || (version == 2 && major > last_of_version_2)
             ? last_of_version_2
             : major;
}

struct error *
profile_output_write (struct profile_output *output, struct profile *profile)
{
  struct error *err
      = output->file.stream ? NULL : profile_output_open (output);
  if (err)
    return err;
  if (output->label)
    profile_set_label (profile, output->label);
  profile_sort (profile);
  if (!output->gcc_major)
    output->gcc_major = guess_major_version (profile, output->gcov_version);
  if (output->as_text)
    profile_write_text (profile, output->file.stream);
  else
    profile_write_gcov (profile, output->gcc_major, output->file.stream);
  return output_commit (&output->file);
}

void
profile_output_deinit (struct profile_output *output)
{
  output_deinit (&output->file);
}
