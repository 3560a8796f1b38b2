/* The two builds of "afdo optimize".
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/optimize/builds.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/build/optimize/file-state.h"
#include "converter/build/optimize/training.h"
#include "converter/build/optimize/workloads.h"
#include "converter/util/cleanup.h"
#include "converter/util/command.h"
#include "converter/util/directory.h"
#include "converter/util/output.h"

#include <libgen.h>
#include <unistd.h>

/* Notes among the checkpoints: the name of the build that the tree holds
   whole, and what the last first build compiled.  */
#define TREE_NOTE "tree"
#define COMPILED_NOTE "compiled"

struct error *
restore_profile (const struct job *job)
{
  const char *path = job->request->profile;
  if (!job->profile || access (job->profile, F_OK) != 0
      || access (path, F_OK) == 0)
    return NULL;
  output_make_directories (path);
  return output_copy (job->profile, path);
}

const char *
outdate_tree (struct job *job)
{
  return (build_outdate (&job->first)
              ? "its sources were touched, so a plain build replaces it"
              : "clean it before you build again");
}

static void
abandon (void *data)
{
  struct job *job = data;
  const char *advice = outdate_tree (job);
  error_free (restore_profile (job));
  if (job->first.sources)
    command_note ("the tree holds a build that was made for recording; %s",
                  advice);
}

static void
outdate (void *build)
{
  build_outdate (build);
}

/* After SIGKILL, the user's next make does not wait for our children to end,
   so touch the sources both at once and after that.  */
static void
guard_tree (struct job *job)
{
  if (job->abandonment)
    return;
  job->abandonment = cleanup_register (abandon, job);
  job->outdating = cleanup_register (outdate, &job->first);
  if (job->outdating)
    job->outdating->is_urgent = true;
}

static void
release_tree (struct job *job)
{
  cleanup_cancel (job->outdating);
  cleanup_cancel (job->abandonment);
  job->outdating = job->abandonment = NULL;
}

void
abandon_builds (struct job *job)
{
  cleanup_cancel (job->outdating);
  if (job->abandonment)
    cleanup_run (job->abandonment);
  job->outdating = job->abandonment = NULL;
}

static bool
tree_holds (const struct job *job, const char *name)
{
  const char *held
      = json_string_value (checkpoints_note (&job->checkpoints, TREE_NOTE));
  return (held && strcmp (held, name) == 0
          && checkpoint_has_outputs (&job->checkpoints, name));
}

static struct step_identity
build_identity (const struct job *job, const char *name, char *settings)
{
  struct step_identity identity = { .name = name, .settings = settings };
  arrput (identity.commands, job->request->build);
  if (job->request->clean)
    arrput (identity.commands, job->request->clean);
  return identity;
}

static struct error *
clean (struct job *job)
{
  struct error *err
      = checkpoints_set_note (&job->checkpoints, TREE_NOTE, NULL);
  if (err || !job->request->clean)
    return err;
  const struct shell_step step
      = { "clean", job->request->clean,
          job_log (job, folder_file (&job->folder, "clean.log")), NULL };
  SCOPED (folder_guard) guard ATTRIBUTE_UNUSED
      = folder_guard (&job->folder, step.log);
  return step_run (&step, NULL);
}

static struct error *
run_build (struct job *job, struct build *build, const char *log)
{
  const struct shell_step step
      = { "build", job->request->build,
          job_log (job, folder_file (&job->folder, "%s", log)), NULL };
  SCOPED (folder_guard) guard ATTRIBUTE_UNUSED
      = folder_guard (&job->folder, step.log);
  struct error *err = build_run (build, &step);
  if (!err && !build->sources)
    step_show_output (&step);
  return err;
}

/* Add to FOOTPRINT what BUILD read that a watch may not have seen.  */
static void
add_build_inputs (json_t *footprint, const struct build *build)
{
  AUTO_FREE char *here = lrealpath (".");
  footprint_add_sources (footprint, here);
  ARRAY_FOR_EACH (compiler, build->compilers)
    {
      AUTO_FREE char *driver = lrealpath (compiler->driver);
      footprint_add_file (footprint, driver);
    }
  ARRAY_FOR_EACH (source, build->sources)
    {
      AUTO_FREE char *path = xstrdup (source->path);
      footprint_add_file (footprint, path);
      footprint_add_sources (footprint, dirname (path));
    }
  char **searched = build_searched_paths (build);
  ARRAY_FOR_EACH (path, searched)
    footprint_add_sources (footprint, *path);
  ARRAY_FREE_ALL (searched);
}

static struct error *
commit_build (struct job *job, struct attempt *attempt,
              const struct build *build)
{
  attempt_finish (attempt);
  add_build_inputs (attempt->footprint, build);
  struct error *err = attempt_commit (attempt, &job->checkpoints,
                                      json_integer (attempt->start));
  return err ? err
             : checkpoints_set_note (&job->checkpoints, TREE_NOTE,
                                     json_string (attempt->identity->name));
}

static struct error *
check_first_build (const struct build *build)
{
  if (!build->sources)
    return error_new ("the build command compiled nothing with GCC; if the "
                      "project is built already, give --clean, as in "
                      "--clean 'make clean', and if it uses another "
                      "compiler, choose GCC");
  if (!build->optimized)
    return error_new ("the build does not optimize, so a profile cannot help; "
                      "build with -O2 (CMake: -DCMAKE_BUILD_TYPE=Release, "
                      "Meson: --buildtype=release)");
  return NULL;
}

/* Whatever has been built since an unfinished run must be compiled again.  */
static void
outdate_earlier_build (const struct job *job)
{
  SCOPED (build) earlier = { 0 };
  build_from_json (&earlier,
                   checkpoints_note (&job->checkpoints, COMPILED_NOTE));
  build_outdate (&earlier);
}

static struct error *
make_first_build (struct job *job, const struct step_identity *identity)
{
  outdate_earlier_build (job);
  struct error *err = build_prepare_recording (&job->first);
  if (!err)
    err = clean (job);
  SCOPED (attempt) attempt = { 0 };
  if (!err)
    err = attempt_init (&attempt, &job->checkpoints, identity);
  if (err)
    return err;
  command_note ("building with debug information");
  job->start = attempt.start;
  guard_tree (job);
  err = run_build (job, &job->first, "first-build.log");
  if (!err)
    err = check_first_build (&job->first);
  if (!err)
    err = checkpoints_set_note (&job->checkpoints, COMPILED_NOTE,
                                build_to_json (&job->first));
  /* Recordings still hold if their binaries have come out the same.  */
  if (!err)
    err = checkpoints_recheck (&job->checkpoints);
  return err ? err : commit_build (job, &attempt, &job->first);
}

struct error *
build_for_recording (struct job *job)
{
  SCOPED (step_identity) identity
      = build_identity (job, FIRST_BUILD, xstrdup (""));
  json_t *start = checkpoint_find (&job->checkpoints, &identity, NULL);
  if (!start || (!tree_holds (job, FIRST_BUILD) && !training_is_done (job)))
    return make_first_build (job, &identity);

  command_note ("reusing " FIRST_BUILD "; --restart does everything anew");
  job->start = json_integer_value (start);
  build_from_json (&job->first,
                   checkpoints_note (&job->checkpoints, COMPILED_NOTE));
  if (!tree_holds (job, SECOND_BUILD))
    {
      /* Or a training command such as "make check" would compile all again. */
      guard_tree (job);
      build_make_current (&job->first);
    }
  return NULL;
}

/* Do this before the training, which may be long.  A build may well compile
   its own tools with another compiler, so only one needs a plugin.  */
struct error *
find_plugins (struct job *job)
{
  struct error *err
      = (job->request->recordable ? build_prepare_recording (&job->second)
                                  : NULL);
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
      paths_add (&job->plugins, plugin);
    }
  if (!err && !job->plugins)
    err = error_new ("no compiler of this build has a plugin; see above");
  return err;
}

/* Have a workload that builds programs of its own do so with the profile.  */
static struct error *
finish_second_build (struct job *job)
{
  if (!job->workload_builds || !job_times (job))
    return NULL;
  command_note ("running the workload, to build its part too");
  SCOPED (workloads) workloads = workloads_to_judge (job);
  struct costs costs;
  struct error *err = workloads_run (&workloads, &costs);
  return err ? err : build_read_log (&job->second);
}

static struct error *
make_second_build (struct job *job, const struct step_identity *identity)
{
  guard_tree (job);
  /* From here on, not even a power cut leaves the first build up to date.  */
  build_outdate (&job->first);
  struct error *err = clean (job);
  SCOPED (attempt) attempt = { 0 };
  if (!err)
    err = attempt_init (&attempt, &job->checkpoints, identity);
  if (err)
    return err;
  command_note ("building with the profile");
  err = run_build (job, &job->second, "second-build.log");
  if (!err && !job->second.sources)
    return error_new ("the build command did not recompile, so the profile "
                      "was not used; give a --clean command that removes the "
                      "objects.  The profile is in %s",
                      job->request->profile);
  if (!err)
    err = finish_second_build (job);
  if (!err)
    err = folder_copy (job->second.summaries,
                       folder_file (&job->folder, SUMMARIES_FOLDER));
  if (!err)
    err = commit_build (job, &attempt, &job->second);
  if (err)
    return err;
  release_tree (job);
  build_restore_times (&job->first, &job->second);
  return restore_profile (job);
}

static char *
second_settings (const struct job *job)
{
  AUTO_FREE char *profile = file_signature (job->profile);
  char *settings
      = concat (job->request->recordable ? "recordable " : "",
                job->workload_builds && job_times (job) ? "workload " : "",
                profile, NULL);
  ARRAY_FOR_EACH (path, job->plugins)
    {
      AUTO_FREE char *plugin = file_signature (*path);
      settings = reconcat (settings, settings, " ", plugin, NULL);
    }
  return settings;
}

struct error *
build_with_profile (struct job *job)
{
  SCOPED (step_identity) identity
      = build_identity (job, SECOND_BUILD, second_settings (job));
  if (!tree_holds (job, SECOND_BUILD)
      || !checkpoint_find (&job->checkpoints, &identity, NULL))
    return make_second_build (job, &identity);
  command_note ("reusing " SECOND_BUILD);
  return NULL;
}
