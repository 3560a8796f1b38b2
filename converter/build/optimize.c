/* Build a project, record it, and build it again with the profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/optimize.h"

#include "common/format/profile-file.h"
#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/build/build.h"
#include "converter/build/compare.h"
#include "converter/build/unused-counts.h"
#include "converter/convert/conversion.h"
#include "converter/input/formats.h"
#include "converter/util/cleanup.h"
#include "converter/util/command.h"

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Warn if this much of the profile is of code that was not recompiled.  */
#define NOTABLE_SHARE 0.01

struct job
{
  const struct optimize_request *request;
  struct scratch directory;
  char *log, *recording;
  char *profile; /* A copy that no clean command reaches.  */
  struct shell_step clean, build, train;
  struct timespec start, training_start;
  struct build first, second;
  char **binaries;      /* An stb array of those that were built and ran.  */
  bool training_builds; /* It made some of them, as "make check" does.  */
  struct baseline baseline;
  /* Until the second build is whole; see guard_build.  */
  struct cleanup *outdating, *abandonment;
};

static void
job_deinit (struct job *job)
{
  cleanup_cancel (job->outdating);
  if (job->abandonment)
    cleanup_run (job->abandonment);
  baseline_deinit (&job->baseline);
  ARRAY_FREE_ALL (job->binaries);
  build_deinit (&job->first);
  build_deinit (&job->second);
  free (job->log);
  free (job->recording);
  free (job->profile);
  scratch_deinit (&job->directory);
}

static struct error *
check_writable (const char *path)
{
  SCOPED (output) trial = { 0 };
  return output_init (&trial, path);
}

static struct error *
set_up (struct job *job)
{
  const struct optimize_request *request = job->request;
  struct error *err = check_writable (request->profile);
  if (!err)
    err = scratch_init (&job->directory);
  if (err)
    return err;
  const char *directory = job->directory.path;
  job->log = request->verbose ? NULL : concat (directory, "/log", NULL);
  job->recording = concat (directory, "/perf.data", NULL);
  job->profile = concat (directory, "/profile.afdo", NULL);
  job->clean = (struct shell_step){ "clean", request->clean, job->log, NULL };
  job->build = (struct shell_step){ "build", request->build, job->log, NULL };
  job->train
      = (struct shell_step){ "training", request->train, job->log, NULL };
  /* The clock that stamps files.  */
  clock_gettime (CLOCK_REALTIME_COARSE, &job->start);
  return NULL;
}

static struct record_request
recording_request (const struct job *job)
{
  return (struct record_request){ .mode = job->request->mode,
                                  .period = job->request->period,
                                  .output = job->recording };
}

/* A second try would find the project built, so learn this beforehand.  */
static struct error *
check_recording (struct job *job)
{
  const struct record_request request = recording_request (job);
  return record_check (&request);
}

static struct error *
clean (struct job *job)
{
  return job->clean.command ? step_run (&job->clean, NULL) : NULL;
}

/* The user's commands may have removed the profile, or its directory.  */
static struct error *
restore_profile (const struct job *job)
{
  const char *path = job->request->profile;
  if (!job->profile || access (job->profile, F_OK) != 0
      || access (path, F_OK) == 0)
    return NULL;
  output_make_directories (path);
  return output_copy (job->profile, path);
}

/* See that what was built for the struct job DATA does not pass for the
   project's own build, or for the result.  */
static void
abandon (void *data)
{
  struct job *job = data;
  bool is_outdated = build_outdate (&job->first);
  error_free (restore_profile (job));
  if (job->first.sources)
    command_note ("the tree holds a build that was made for recording; %s",
                  is_outdated ? "its sources were touched, so build again, or "
                                "clean the tree"
                              : "clean it before you build again");
}

static void
outdate (void *build)
{
  build_outdate (build);
}

/* After SIGKILL, the user's next make does not wait for our children to end,
   so touch the sources both at once and after that.  */
static void
guard_build (struct job *job)
{
  job->abandonment = cleanup_register (abandon, job);
  job->outdating = cleanup_register (outdate, &job->first);
  if (job->outdating)
    job->outdating->is_urgent = true;
}

static struct error *
build_for_recording (struct job *job)
{
  command_note ("building with debug information");
  struct error *err = build_init (&job->first);
  if (!err)
    err = build_prepare_recording (&job->first);
  if (err)
    return err;
  guard_build (job);
  err = build_run (&job->first, &job->build);
  if (err)
    return err;
  if (!job->first.sources)
    {
      step_show_output (&job->build);
      return error_new ("the build command compiled nothing with GCC; if the "
                        "project is built already, give --clean, as in "
                        "--clean 'make clean', and if it uses another "
                        "compiler, choose GCC");
    }
  if (!job->first.optimized)
    return error_new ("the build does not optimize, so a profile cannot help; "
                      "build with -O2 (CMake: -DCMAKE_BUILD_TYPE=Release, "
                      "Meson: --buildtype=release)");
  return NULL;
}

/* Do this before the training, which may be long.  A build may well compile
   its own tools with another compiler, so only one needs a plugin.  */
static struct error *
find_plugins (struct job *job)
{
  struct error *err = build_init (&job->second);
  size_t found = 0;
  for (ptrdiff_t i = 0; !err && i < arrlen (job->first.compilers); i++)
    {
      const struct compiler *compiler = &job->first.compilers[i];
      const char *const words[] = { compiler->driver, NULL };
      AUTO_FREE char *plugin = NULL;
      struct error *missing
          = flags_find_plugin (words, job->request->plugin, &plugin);
      if (missing)
        {
          command_note ("warning: %s", missing->message);
          error_free (missing);
          continue;
        }
      /* A later build without our options must not depend on the profile.  */
      const struct flags flags = { .plugin = plugin,
                                   .profile = job->profile,
                                   .no_dependency = true };
      err = flags_check (&flags);
      if (!err)
        err = build_add_flags (&job->second, compiler, &flags);
      found++;
    }
  if (!err && found == 0)
    err = error_new ("no compiler of this build has a plugin; see above");
  return err;
}

static struct error *
train (struct job *job)
{
  const struct record_request request = recording_request (job);
  clock_gettime (CLOCK_REALTIME_COARSE, &job->training_start);
  return step_record (&job->train, &request);
}

/* No sooner, or a training command such as "make check" would compile all
   again.  From here on, not even a power cut leaves the build up to date.  */
static struct error *
outdate_build (struct job *job)
{
  build_outdate (&job->first);
  return NULL;
}

/* This also finds binaries that the build installed, or that libtool linked
   when they first ran.  A system's library that was upgraded or linked
   meanwhile has an old time of modification, which tools that install may
   round down.  */
static bool
is_newer (const char *path, struct timespec time)
{
  struct stat status;
  return (path && stat (path, &status) == 0
          && status.st_mtim.tv_sec >= time.tv_sec
          && (status.st_ctim.tv_sec != time.tv_sec
                  ? status.st_ctim.tv_sec > time.tv_sec
                  : status.st_ctim.tv_nsec >= time.tv_nsec));
}

static void
add_binary (struct job *job, const char *path)
{
  ARRAY_FOR_EACH (known, job->binaries)
    if (strcmp (*known, path) == 0)
      return;
  struct binary *binary = NULL;
  struct error *err = binary_open (path, NULL, &binary);
  if (!err)
    {
      err = binary_check_debug_info (binary);
      binary_close (binary);
    }
  if (err)
    command_note ("warning: %s", err->message);
  else
    arrput (job->binaries, xstrdup (path));
  error_free (err);
}

static struct error *
find_binaries (struct job *job)
{
  SCOPED (recording) recording = { 0 };
  struct error *err = recording_read (&recording, job->recording,
                                      &(struct recording_options){ 0 });
  if (err)
    return err;
  ARRAY_FOR_EACH (binary, recording.binaries)
    if (is_newer (binary->path, job->start))
      add_binary (job, binary->path);
  ARRAY_FOR_EACH (path, job->binaries)
    job->training_builds |= is_newer (*path, job->training_start);
  if (!job->binaries)
    return error_new ("no sample fell in a binary that the build made; check "
                      "that the training command runs one for long enough, "
                      "and that the build does not strip it");
  return NULL;
}

static struct error *
make_profile (struct job *job)
{
  AUTO_ARRAY const char **recordings = NULL;
  arrput (recordings, job->recording);
  const struct conversion_request request
      = { .recordings = recordings,
          .binaries = (const char **)job->binaries,
          .profile.path = job->request->profile,
          .verbosity
          = job->request->verbose ? VERBOSITY_NORMAL : VERBOSITY_QUIET };
  ARRAY_FOR_EACH (path, job->binaries)
    command_note ("converting the samples of %s", *path);
  struct error *err = convert (&request);
  return err ? err : output_copy (job->request->profile, job->profile);
}

static struct error *
save_baseline (struct job *job)
{
  return (job->request->no_timing
              ? NULL
              : baseline_init (&job->baseline, job->binaries));
}

static struct error *
build_with_profile (struct job *job)
{
  command_note ("building with the profile");
  struct error *err = build_run (&job->second, &job->build);
  if (!err && !job->second.sources)
    return error_new ("the build command did not recompile, so the profile "
                      "was not used; give a --clean command that removes the "
                      "objects.  The profile is in %s",
                      job->request->profile);
  return err;
}

static struct error *
finish_building (struct job *job)
{
  if (!job->training_builds || job->request->no_timing)
    return NULL;
  command_note ("running the training command, to build its part too");
  return build_run (&job->second, &job->train);
}

static struct error *
keep_build (struct job *job)
{
  cleanup_cancel (job->outdating);
  cleanup_cancel (job->abandonment);
  job->outdating = job->abandonment = NULL;
  build_restore_times (&job->first, &job->second);
  return restore_profile (job);
}

static struct error *
report_match (struct job *job)
{
  SCOPED (matching) matching = { 0 };
  AUTO_ARRAY const char **paths = NULL;
  arrput (paths, job->second.summaries);
  SCOPED (profile) profile = { 0 };
  struct error *err = matching_read (&matching, paths);
  if (!err)
    err = profile_read (job->profile, &profile);
  if (err)
    return err;
  if (match_total (&matching.weights) == 0)
    return error_new ("%s: has no counts for the code that was recompiled; "
                      "give --clean, so that all of the project is",
                      job->request->profile);
  /* Objects that were up to date at the start are in neither build.  */
  struct unused_counts unused = find_unused_counts (&profile, &matching);
  if (unused.share >= NOTABLE_SHARE)
    command_note ("warning: %s has samples but was not recompiled with the "
                  "profile, %.0f%% of which is unused; give --clean, and "
                  "compile it with -O2",
                  unused.hottest, 100 * unused.share);
  printf ("profile:  %s; 'afdo flags' gives the options to use it again\n",
          job->request->profile);
  printf ("matched:  %.1f%% of its weight\n",
          match_percentage (&matching.weights));
  return NULL;
}

static double
percent_gain (double ratio)
{
  return 100 * (ratio - 1);
}

static struct error *
report_speedup (struct job *job)
{
  if (job->request->no_timing)
    return NULL;
  fflush (stdout);
  command_note ("timing the training command with both builds");
  struct old_speedup speedup;
  struct error *err
      = baseline_compare (&job->baseline, &job->second, &job->train,
                          job->request->rounds, &speedup);
  if (!err)
    printf ("speed-up: %+.1f%% in processor time (median of %u paired run%s, "
            "from %+.1f%% to %+.1f%%)\n",
            percent_gain (speedup.median), speedup.rounds,
            speedup.rounds == 1 ? "" : "s", percent_gain (speedup.least),
            percent_gain (speedup.greatest));
  return err;
}

struct error *
optimize (const struct optimize_request *request)
{
  static struct error *(*const stages[]) (struct job *)
      = { set_up,          check_recording, clean,         build_for_recording,
          find_plugins,    train,           outdate_build, find_binaries,
          make_profile,    save_baseline,   clean,         build_with_profile,
          finish_building, keep_build,      report_match,  report_speedup };
  SCOPED (job) job = { .request = request };
  struct error *err = NULL;
  for (size_t i = 0; !err && i < ARRAY_SIZE (stages); i++)
    err = stages[i](&job);
  struct error *loss = restore_profile (&job);
  if (!loss)
    return err;
  error_free (err);
  return loss;
}
