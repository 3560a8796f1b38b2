/* Run an unmodified build with more options for GCC, and see what it compiles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/optimize/build.h"

#include "common/base.h"
#include "common/error.h"
#include "converter/optimize/preload/protocol.h"
#include "converter/output.h"
#include "converter/programs.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* CMake compiles probes from here, which are no part of the project.  */
#define SYSTEM_DATA "/usr/share/"

static char *
path_in (const struct build *build, const char *file)
{
  return concat (build->directory.path, file, NULL);
}

/* Create the file PATH, with FLAGS in it unless that is null.  */
static struct error *
create_file (const char *path, const struct flags *flags)
{
  SCOPED (output) output = { 0 };
  struct error *err = output_init (&output, path);
  if (err)
    return err;
  if (flags)
    flags_write (flags, output.stream);
  return output_commit (&output);
}

struct error *
build_init (struct build *build)
{
  struct error *err = scratch_init (&build->directory);
  if (err)
    return err;
  AUTO_FREE char *library = program_own_part ("lib/afdo" LIBRARY_FILE);
  if (access (library, R_OK) != 0)
    return error_new ("%s: this file is missing; reinstall gcc-afdo", library);

  /* LD_PRELOAD cannot hold every path that we may be installed under.  */
  AUTO_FREE char *link = path_in (build, LIBRARY_FILE);
  if (strpbrk (link, " :"))
    return error_new (
        "%s: a library cannot be preloaded from here; set TMPDIR "
        "to a name with no space or colon",
        build->directory.path);
  if (symlink (library, link) != 0)
    return error_from_errno (link, "create");
  AUTO_FREE char *log = path_in (build, LOG_FILE);
  return create_file (log, NULL);
}

struct error *
build_add_flags (struct build *build, const char *compiler,
                 const struct flags *flags)
{
  AUTO_FREE char *path
      = (compiler ? compiler_flags_file (build->directory.path, compiler)
                  : path_in (build, RECORDING_FLAGS_FILE));
  return create_file (path, flags);
}

/* Append PATH to *LIST, unless BUILD has seen it.  */
static void
note_path (struct build *build, const char ***list, const char *path)
{
  void **slot = map_slot_string (&build->paths, path);
  if (*slot)
    return;
  *slot = xstrdup (path);
  arrput (*list, *slot);
}

static struct error *
read_log (struct build *build)
{
  AUTO_FREE char *path = path_in (build, LOG_FILE);
  FILE *log = fopen (path, "re");
  if (!log)
    return error_from_errno (path, "read");
  AUTO_FREE char *compiler = NULL;
  AUTO_FREE char *source = NULL;
  AUTO_FREE char *level = NULL;
  size_t sizes[3] = { 0 };
  while (getdelim (&compiler, &sizes[0], '\0', log) > 0
         && getdelim (&source, &sizes[1], '\0', log) > 0
         && getdelim (&level, &sizes[2], '\0', log) > 0)
    if (access (source, F_OK) == 0)
      {
        note_path (build, &build->compilers, compiler);
        note_path (build, &build->sources, source);
        build->optimized |= strcmp (level, "-O0") != 0;
      }
  fclose (log);
  return NULL;
}

/* Return "NAME=VALUE", keeping the list that NAME has already.  */
static char *
prepended (const char *name, const char *value)
{
  const char *old = getenv (name);
  return concat (name, "=", value, old ? ":" : "", old, NULL);
}

struct error *
build_run (struct build *build, const struct step *step)
{
  AUTO_FREE char *library = path_in (build, LIBRARY_FILE);
  AUTO_FREE char *preload = prepended ("LD_PRELOAD", library);
  AUTO_FREE char *directory
      = concat (BUILD_DIRECTORY_VARIABLE "=", build->directory.path, NULL);
  /* A program built with ASan refuses to run behind a preloaded library.  */
  AUTO_FREE char *asan
      = prepended ("ASAN_OPTIONS", "verify_asan_link_order=0");
  /* ccache cannot see the options that we add behind it.  */
  const char *const variables[]
      = { preload, directory, asan, "CCACHE_DISABLE=1", NULL };
  struct error *err = step_run (step, variables);
  return err ? err : read_log (build);
}

/* A file's time before and after we touched it.  */
struct touched
{
  const char *path;
  struct timespec before, after;
};

static bool
get_time (const char *path, struct timespec *time)
{
  struct stat status;
  if (stat (path, &status) != 0)
    return false;
  *time = status.st_mtim;
  return true;
}

/* Leave a file alone if the build or the user has written it since.  */
static void
restore_time (const struct touched *file)
{
  struct timespec now;
  const struct timespec times[] = { { .tv_nsec = UTIME_OMIT }, file->before };
  if (get_time (file->path, &now) && now.tv_sec == file->after.tv_sec
      && now.tv_nsec == file->after.tv_nsec)
    utimensat (AT_FDCWD, file->path, times, 0);
}

struct error *
build_run_again (struct build *build, const struct step *step,
                 const struct build *earlier)
{
  AUTO_ARRAY struct touched *files = NULL;
  ARRAY_FOR_EACH (source, earlier->sources)
    {
      struct touched file = { .path = *source };
      if (!starts_with (file.path, SYSTEM_DATA)
          && get_time (file.path, &file.before)
          && utimensat (AT_FDCWD, file.path, NULL, 0) == 0
          && get_time (file.path, &file.after))
        arrput (files, file);
    }
  struct error *err = build_run (build, step);
  ARRAY_FOR_EACH (file, files)
    restore_time (file);
  return err;
}

void
build_deinit (struct build *build)
{
  scratch_deinit (&build->directory);
  ARRAY_FREE_ALL (build->compilers);
  ARRAY_FREE_ALL (build->sources);
  map_deinit (&build->paths);
}
