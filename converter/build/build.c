/* Run an unmodified build with more options for GCC, and see what it compiles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/build.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/util/output.h"
#include "converter/util/programs.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* CMake compiles probes from here, which are no part of the project.  */
#define SYSTEM_DATA "/usr/share/"

/* The files of a build's directory that compiler/compiler.sh knows.  Each
   entry of the log is the null-terminated strings of enum log_field.  The last
   has null-terminated paths.  */
#define PROGRAMS_DIRECTORY "/programs/"
#define SUMMARIES_DIRECTORY "/summaries/"
#define RECORDING_OPTIONS_FILE "/recording-options"
#define LOG_FILE "/compilations"
#define SEARCHED_FILE "/searched"

enum log_field
{
  LOG_DRIVER,
  LOG_OPTIONS,
  LOG_SOURCE,
  LOG_LEVEL, /* The last -O option.  */
  N_LOG_FIELDS
};

#define COMPILER_SCRIPT "lib/afdo/rebuild/cc1"
#define PRELOAD_LIBRARY "lib/afdo/relocated-gcc.so"

static char *
path_in (const struct build *build, const char *file)
{
  return concat (build->directory.path, file, NULL);
}

/* Create FILE in BUILD's directory, with FLAGS in it unless that is null.  */
static struct error *
create_file (const struct build *build, const char *file,
             const struct flags *flags)
{
  AUTO_FREE char *path = path_in (build, file);
  output_make_directories (path);
  SCOPED (output) output = { 0 };
  struct error *err = output_init (&output, path);
  if (err)
    return err;
  if (flags)
    flags_write (flags, output.stream);
  return output_commit (&output);
}

/* Link NAME among BUILD's programs to PART of this installation, since the
   lists in the environment cannot hold every path that it may have.  */
static struct error *
link_program (const struct build *build, const char *name, const char *part)
{
  AUTO_FREE char *target = program_own_part (part);
  if (access (target, R_OK) != 0)
    return error_new ("%s: this file is missing; reinstall gcc-afdo", target);
  AUTO_FREE char *link
      = concat (build->directory.path, PROGRAMS_DIRECTORY, name, NULL);
  output_make_directories (link);
  return symlink (target, link) == 0 ? NULL
                                     : error_from_errno (link, "create");
}

/* Return "NAME=VALUE", keeping the list that NAME has already.  */
static char *
prepended (const char *name, const char *value)
{
  const char *old = getenv (name);
  return concat (name, "=", value, old ? ":" : "", old, NULL);
}

static void
set_variables (struct build *build)
{
  AUTO_FREE char *programs = path_in (build, PROGRAMS_DIRECTORY);
  AUTO_FREE char *library = concat (programs, "preload.so", NULL);
  char *const variables[] = {
    prepended ("COMPILER_PATH", programs), prepended ("LD_PRELOAD", library),
    concat ("AFDO_WORK_DIRECTORY=", build->directory.path, NULL),
    xstrdup ("AFDO_PROFILE="),
    /* A program built with ASan refuses to run behind a preloaded library.  */
    prepended ("ASAN_OPTIONS", "verify_asan_link_order=0"),
    /* ccache cannot see the options that we add behind it.  */
    xstrdup ("CCACHE_DISABLE=1")
  };
  for (size_t i = 0; i < ARRAY_SIZE (variables); i++)
    arrput (build->variables, variables[i]);
}

struct error *
build_init (struct build *build)
{
  static const char *const compilers[] = { "cc1", "cc1plus", "f951", "lto1" };
  struct error *err = scratch_init (&build->directory);
  if (err)
    return err;
  if (strpbrk (build->directory.path, " :"))
    return error_new (
        "%s: a library cannot be preloaded from here; set TMPDIR "
        "to a name with no space or colon",
        build->directory.path);
  set_variables (build);
  build->summaries = path_in (build, SUMMARIES_DIRECTORY);
  output_make_directories (build->summaries);
  err = link_program (build, "preload.so", PRELOAD_LIBRARY);
  for (size_t i = 0; !err && i < ARRAY_SIZE (compilers); i++)
    err = link_program (build, compilers[i], COMPILER_SCRIPT);
  return err ? err : create_file (build, LOG_FILE, NULL);
}

struct error *
build_prepare_recording (struct build *build)
{
  struct error *err = link_program (build, "collect2", COMPILER_SCRIPT);
  return err ? err
             : create_file (build, RECORDING_OPTIONS_FILE,
                            &(struct flags){ 0 });
}

struct error *
build_add_flags (struct build *build, const struct compiler *compiler,
                 const struct flags *flags)
{
  return create_file (build, compiler->options, flags);
}

/* Return whether BUILD sees NAME for the first time.  */
static bool
is_new (struct build *build, const char *name)
{
  void **slot = map_slot_string (&build->seen, name);
  bool was_empty = !*slot;
  *slot = build;
  return was_empty;
}

static bool
get_time (const char *path, struct timespec *time)
{
  struct stat status;
  if (stat (path, &status) != 0)
    return false;
  *time = status.st_mtim;
  return true;
}

static void
add_compiler (struct build *build, const char *driver, const char *options)
{
  if (is_new (build, options))
    arrput (build->compilers,
            ((struct compiler){ xstrdup (driver), xstrdup (options) }));
}

static void
add_source (struct build *build, const char *path, struct timespec time)
{
  if (is_new (build, path))
    arrput (build->sources, ((struct compiled_source){ .path = xstrdup (path),
                                                       .compiled = time }));
}

static void
note_compilation (struct build *build, char *const *entry)
{
  AUTO_FREE char *path = realpath (entry[LOG_SOURCE], NULL);
  struct timespec time;
  if (!path || !get_time (path, &time)
      || !starts_with (entry[LOG_OPTIONS], build->directory.path))
    return;
  add_compiler (build, entry[LOG_DRIVER],
                entry[LOG_OPTIONS] + strlen (build->directory.path));
  add_source (build, path, time);
  build->optimized |= strcmp (entry[LOG_LEVEL], "-O0") != 0;
}

struct error *
build_read_log (struct build *build)
{
  AUTO_FREE char *path = path_in (build, LOG_FILE);
  FILE *log = fopen (path, "re");
  if (!log)
    return error_from_errno (path, "read");
  char *entry[N_LOG_FIELDS] = { 0 };
  size_t sizes[N_LOG_FIELDS] = { 0 };
  for (int i = 0; getdelim (&entry[i], &sizes[i], '\0', log) > 0;
       i = (i + 1) % N_LOG_FIELDS)
    if (i == N_LOG_FIELDS - 1)
      note_compilation (build, entry);
  for (int i = 0; i < N_LOG_FIELDS; i++)
    free (entry[i]);
  fclose (log);
  return NULL;
}

struct error *
build_run (struct build *build, const struct shell_step *step)
{
  struct shell_step whole = *step;
  whole.variables = build->variables;
  struct error *err = step_run (&whole, NULL);
  return err ? err : build_read_log (build);
}

char **
build_searched_paths (const struct build *build)
{
  AUTO_FREE char *log = path_in (build, SEARCHED_FILE);
  FILE *file = fopen (log, "re");
  if (!file)
    return NULL;
  char **paths = NULL;
  SCOPED (map) seen = { 0 };
  AUTO_FREE char *entry = NULL;
  for (size_t size = 0; getdelim (&entry, &size, '\0', file) > 0;)
    {
      void **slot = map_slot_string (&seen, entry);
      char *real = *slot ? NULL : realpath (entry, NULL);
      *slot = file;
      if (real)
        arrput (paths, real);
    }
  fclose (file);
  return paths;
}

json_t *
build_to_json (const struct build *build)
{
  json_t *compilers = json_array (), *sources = json_array ();
  ARRAY_FOR_EACH (compiler, build->compilers)
    json_array_append_new (
        compilers, json_pack ("[oo]", json_string_nocheck (compiler->driver),
                              json_string_nocheck (compiler->options)));
  ARRAY_FOR_EACH (source, build->sources)
    json_array_append_new (
        sources, json_pack ("[oII]", json_string_nocheck (source->path),
                            (json_int_t)source->compiled.tv_sec,
                            (json_int_t)source->compiled.tv_nsec));
  return json_pack ("{so so}", "compilers", compilers, "sources", sources);
}

void
build_from_json (struct build *build, const json_t *saved)
{
  size_t i;
  json_t *item;
  const char *path, *options;
  json_int_t seconds, nanoseconds;
  json_array_foreach (json_object_get (saved, "compilers"), i, item)
    if (json_unpack (item, "[ss]", &path, &options) == 0)
      add_compiler (build, path, options);
  json_array_foreach (json_object_get (saved, "sources"), i, item)
    if (json_unpack (item, "[sII]", &path, &seconds, &nanoseconds) == 0)
      add_source (build, path, (struct timespec){ seconds, nanoseconds });
}

static bool
set_time (const char *path, struct timespec time)
{
  const struct timespec times[] = { { .tv_nsec = UTIME_OMIT }, time };
  return utimensat (AT_FDCWD, path, times, 0) == 0;
}

/* The kernel's own stamp is coarse, and may equal that of an object just
   written.  Only a file's owner may give a finer one.  */
static bool
touch (const char *path)
{
  struct timespec now;
  clock_gettime (CLOCK_REALTIME, &now);
  return set_time (path, now) || utimensat (AT_FDCWD, path, NULL, 0) == 0;
}

bool
build_outdate (struct build *build)
{
  error_free (build_read_log (build));
  bool all = true;
  ARRAY_FOR_EACH (source, build->sources)
    if (!starts_with (source->path, SYSTEM_DATA)
        && get_time (source->path, &source->before))
      all &= touch (source->path) && get_time (source->path, &source->after);
  return all;
}

void
build_restore_times (const struct build *build, const struct build *later)
{
  ARRAY_FOR_EACH (source, build->sources)
    {
      /* Leave a file alone if the build or the user has written it since.  */
      struct timespec now;
      if (map_find_string (&later->seen, source->path)
          && get_time (source->path, &now)
          && now.tv_sec == source->after.tv_sec
          && now.tv_nsec == source->after.tv_nsec)
        set_time (source->path, source->before);
    }
}

void
build_make_current (const struct build *build)
{
  ARRAY_FOR_EACH (source, build->sources)
    if (!starts_with (source->path, SYSTEM_DATA))
      set_time (source->path, source->compiled);
}

void
build_deinit (struct build *build)
{
  scratch_deinit (&build->directory);
  free (build->summaries);
  ARRAY_FREE_ALL (build->variables);
  ARRAY_FOR_EACH (compiler, build->compilers)
    {
      free (compiler->driver);
      free (compiler->options);
    }
  arrfree (build->compilers);
  ARRAY_FOR_EACH (source, build->sources)
    free (source->path);
  arrfree (build->sources);
  map_deinit (&build->seen);
}
