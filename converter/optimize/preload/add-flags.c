/* A library that, preloaded into a build, adds options to each run of GCC.
   Unlike CFLAGS or a wrapper on PATH, it works however the build names its
   compiler, and leaves nothing in the build's configuration.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/base.h"
#include "converter/optimize/preload/protocol.h"

#include <fcntl.h>
#include <regex.h>
#include <sys/uio.h>
#include <unistd.h>

/* Set in a compiler that has its options, and so in all that it runs.  */
#define DONE_VARIABLE "AFDO_FLAGS_ADDED"

#define DRIVER_PATTERN "[/-](gcc|g\\+\\+|cc|c\\+\\+|gfortran)(-[0-9][^/]*)?$"

/* Options of the linker that would throw the debug information away.  */
#define STRIP_PATTERN "^(-s|-S|--strip-all|--strip-debug)$"

static bool
matches (const char *pattern, const char *text)
{
  regex_t regex;
  if (regcomp (&regex, pattern, REG_EXTENDED | REG_NOSUB) != 0)
    return false;
  bool found = regexec (&regex, text, 0, NULL, 0) == 0;
  regfree (&regex);
  return found;
}

static void
log_compilation (const char *directory, const char *compiler,
                 const char *source, const char *level)
{
  AUTO_FREE char *log = concat (directory, LOG_FILE, NULL);
  AUTO_FREE char *path = lrealpath (source);
  /* One write, so that parallel jobs do not mix their entries.  */
  const struct iovec entry[] = { { (char *)compiler, strlen (compiler) + 1 },
                                 { path, strlen (path) + 1 },
                                 { (char *)level, strlen (level) + 1 } };
  int descriptor = open (log, O_WRONLY | O_APPEND);
  if (descriptor < 0 || writev (descriptor, entry, ARRAY_SIZE (entry)) < 0)
    perror (log);
  close (descriptor);
}

/* Return whether PATH is named like a file that GCC compiles.  */
static bool
is_source_name (const char *path)
{
  static const char *const suffixes[]
      = { ".c", ".cc",  ".cp",  ".cpp", ".cxx", ".c++",
          ".f", ".for", ".f90", ".f95", ".f03", ".f08" };
  const char *suffix = strrchr (path, '.');
  for (size_t i = 0; suffix && i < ARRAY_SIZE (suffixes); i++)
    if (strcasecmp (suffix, suffixes[i]) == 0)
      return true;
  return false;
}

static void
log_sources (const char *directory, const char *compiler, int argc,
             char **argv)
{
  expandargv (&argc, &argv);
  const char *level = "-O0";
  for (int i = 1; i < argc; i++)
    if (strncmp (argv[i], "-O", 2) == 0)
      level = argv[i];
    else if (matches ("^-(E|M|MM)$", argv[i]))
      return;
  for (int i = 1; i < argc; i++)
    if (argv[i][0] != '-' && is_source_name (argv[i]))
      log_compilation (directory, compiler, argv[i], level);
}

/* Return OPTION without the parts that strip, or null if none is left.  */
static char *
without_stripping (char *option)
{
  if (!starts_with (option, "-Wl,"))
    return strcmp (option, "-s") == 0 ? NULL : option;
  char *kept = xstrdup ("-Wl");
  char *rest = option + strlen ("-Wl,");
  while (rest)
    {
      const char *word = strsep (&rest, ",");
      if (!matches (STRIP_PATTERN, word))
        kept = reconcat (kept, kept, ",", word, NULL);
    }
  if (strchr (kept, ','))
    return kept;
  free (kept);
  return NULL;
}

/* Start COMPILER again with the options in FLAGS_FILE last, where they
   override the build's own.  */
static void
run_again (const char *compiler, char **argv, const char *flags_file,
           bool keep_debug_info)
{
  char **arguments = NULL;
  for (; *argv; argv++)
    {
      char *option = keep_debug_info ? without_stripping (*argv) : *argv;
      if (option)
        arrput (arguments, option);
    }
  arrput (arguments, concat ("@", flags_file, NULL));
  arrput (arguments, NULL);
  setenv (DONE_VARIABLE, "1", 1);
  execv (compiler, arguments);
  perror (compiler);
  _exit (EXIT_FAILURE);
}

/* glibc gives a constructor the program's arguments.  */
static void __attribute__ ((constructor)) add_flags (int argc, char **argv)
{
  const char *directory = getenv (BUILD_DIRECTORY_VARIABLE);
  if (!directory || getenv (DONE_VARIABLE))
    return;
  AUTO_FREE char *compiler = lrealpath ("/proc/self/exe");
  if (!matches (DRIVER_PATTERN, compiler))
    return;

  AUTO_FREE char *common = concat (directory, RECORDING_FLAGS_FILE, NULL);
  AUTO_FREE char *own = compiler_flags_file (directory, compiler);
  bool for_recording = access (common, R_OK) == 0;
  if (!for_recording && access (own, R_OK) != 0)
    return;
  log_sources (directory, compiler, argc, argv);
  run_again (compiler, argv, for_recording ? common : own, for_recording);
}
