/* Running the workloads with the first build, and making the profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/optimize/training.h"

#include "common/format/profile-file.h"
#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/binary/elf-file.h"
#include "converter/build/optimize/baseline.h"
#include "converter/build/optimize/file-state.h"
#include "converter/convert/conversion.h"
#include "converter/input/formats.h"
#include "converter/util/command.h"
#include "converter/util/directory.h"

#include <unistd.h>

/* The members of a run's result.  */
#define BINARIES "binaries"
#define BUILDS "builds"
#define TIME_USE "time"

#define SECOND INT64_C (1000000000)

/* A training, or the trial of the test, which has no recording.  */
struct run
{
  struct step_identity identity;
  char *name;
  struct shell_step step;
  const char *recording, *profile;
  char **binaries; /* An stb array of those that were built and ran.  */
};

static void
run_deinit (struct run *run)
{
  step_identity_deinit (&run->identity);
  free (run->name);
  ARRAY_FREE_ALL (run->binaries);
}

/* The test may run binaries that no training does.  With a server, those would
   be the load's, which must stay the same.  */
static size_t
count_runs (const struct job *job)
{
  const struct optimize_request *request = job->request;
  return (arrlenu (request->trainings)
          + (request->test && !request->start && job_times (job)));
}

const char *
training_recording (struct job *job, size_t index)
{
  return folder_file (&job->folder, "train-%zu.data", index + 1);
}

static const char *
training_profile (struct job *job, size_t index)
{
  return folder_file (&job->folder, "train-%zu.afdo", index + 1);
}

static struct run
training_run (struct job *job, size_t index)
{
  const struct optimize_request *request = job->request;
  const char *log = folder_file (&job->folder, "train-%zu.log", index + 1);
  return (struct run){ .name = (arrlen (request->trainings) == 1
                                    ? xstrdup ("the training")
                                    : xasprintf ("training %zu", index + 1)),
                       .step = { "training", request->trainings[index].command,
                                 job_log (job, log), NULL },
                       .recording = training_recording (job, index),
                       .profile = training_profile (job, index) };
}

static struct run
test_run (struct job *job)
{
  const char *log = folder_file (&job->folder, "test.log");
  return (struct run){ .name = xstrdup ("the trial of the test"),
                       .step = { "test", job->request->test,
                                 job_log (job, log), NULL } };
}

static struct run
run_at (struct job *job, size_t index)
{
  const struct optimize_request *request = job->request;
  struct run run
      = (index < arrlenu (request->trainings) ? training_run (job, index)
                                              : test_run (job));
  run.identity.name = run.name;
  run.identity.settings
      = xasprintf ("%s %" PRIu64, request->mode, request->period);
  const char *const commands[]
      = { run.step.command, request->start, request->ready, request->stop };
  for (size_t i = 0; i < ARRAY_SIZE (commands) && commands[i]; i++)
    arrput (run.identity.commands, commands[i]);
  return run;
}

/* Return the result of RUN if it still holds, with the files that it left.  */
static json_t *
find_result (struct job *job, const struct run *run)
{
  json_t *result
      = checkpoint_find (&job->checkpoints, &run->identity, FIRST_BUILD);
  if (run->profile && access (run->profile, R_OK) != 0)
    return NULL;
  size_t i;
  json_t *path;
  json_array_foreach (json_object_get (result, BINARIES), i, path)
    if (!json_is_string (path)
        || access (baseline_path (&job->folder, json_string_value (path)),
                   R_OK)
               != 0)
      return NULL;
  return result;
}

bool
training_is_done (struct job *job)
{
  for (size_t i = 0; i < count_runs (job); i++)
    {
      SCOPED (run) run = run_at (job, i);
      if (!find_result (job, &run))
        return false;
    }
  return true;
}

static struct record_request
recording_request (const struct job *job, const char *output)
{
  struct record_request request = { .period = job->request->period,
                                    .slow_down = TRAINING_SLOW_DOWN,
                                    .output = output };
  record_parse_mode (job->request->mode, &request.mode);
  return request;
}

struct error *
check_recording (struct job *job)
{
  const struct record_request request
      = recording_request (job, training_recording (job, 0));
  return record_check (&request);
}

static struct error *
execute (struct job *job, const struct run *run)
{
  if (!run->recording)
    {
      command_note ("trying the test command");
      return step_run (&run->step, NULL);
    }
  command_note ("recording %s%s", job->request->start ? "the server in " : "",
                run->name);
  if (job->request->start)
    return server_record (&job->server, &run->step, run->recording,
                          job->request->mode, job->request->period);
  const struct record_request request
      = recording_request (job, run->recording);
  return step_record (&run->step, &request);
}

/* This also finds binaries that the build installed, or that libtool linked
   when they first ran.  A system's library that was upgraded or linked
   meanwhile has an old time of modification, which tools that install may
   round down.  */
static bool
is_newer (const char *path, int64_t time)
{
  return (path && file_modification_time (path) / SECOND >= time / SECOND
          && file_change_time (path) >= time);
}

static bool
has_debug_info (const char *path)
{
  struct binary *binary = NULL;
  struct error *err = binary_open (path, NULL, &binary);
  if (!err)
    {
      err = binary_check_debug_info (binary);
      binary_close (binary);
    }
  if (!err)
    return true;
  command_note ("warning: %s", err->message);
  error_free (err);
  return false;
}

static struct error *
find_sampled_binaries (const struct job *job, struct run *run)
{
  SCOPED (recording) recording = { 0 };
  struct error *err = recording_read (&recording, run->recording,
                                      &(struct recording_options){ 0 });
  if (err)
    return err;
  ARRAY_FOR_EACH (binary, recording.binaries)
    if (is_newer (binary->path, job->start) && has_debug_info (binary->path))
      paths_add (&run->binaries, binary->path);
  if (!run->binaries)
    return error_new ("no sample fell in a binary that the build made; check "
                      "that the training command %s for long enough, and that "
                      "the build does not strip it.  It was: %s",
                      job->request->start ? "keeps such a server busy"
                                          : "runs one",
                      run->step.command);
  return NULL;
}

static bool
is_linked (const char *path)
{
  AUTO_FREE char *real = lrealpath (path);
  struct stat status;
  if (strcmp (real, path) != 0 || stat (path, &status) != 0
      || !S_ISREG (status.st_mode))
    return false;
  SCOPED (elf_file) file = { 0 };
  error_free (elf_file_init (&file, path));
  return file.elf
         && (file.header.e_type == ET_EXEC || file.header.e_type == ET_DYN);
}

struct binary_search
{
  const struct job *job;
  struct run *run;
};

static bool
add_if_built (void *data, const char *path,
              const struct stat *status ATTRIBUTE_UNUSED)
{
  const struct binary_search *search = data;
  if (!watch_concerns (path, search->job->checkpoints.own))
    return false;
  if (is_newer (path, search->job->start) && is_linked (path))
    paths_add (&search->run->binaries, path);
  return true;
}

/* A binary that is missed would be the same on both sides of the timing.  So
   if ATTEMPT could not be watched, take all that were built here.  */
static void
find_opened_binaries (const struct job *job, const struct attempt *attempt,
                      struct run *run)
{
  struct binary_search search = { job, run };
  ARRAY_FOR_EACH (path, attempt->watch.opened)
    add_if_built (&search, *path, NULL);
  AUTO_FREE char *here = lrealpath (".");
  if (!attempt->is_complete)
    directory_walk (here, add_if_built, &search);
}

static struct error *
convert_run (const struct job *job, const struct run *run, json_t *result)
{
  AUTO_ARRAY const char **recordings = NULL;
  arrput (recordings, run->recording);
  SCOPED (time_use) time = { 0 };
  const struct conversion_request request
      = { .recordings = recordings,
          .binaries = (const char **)run->binaries,
          .profile.path = run->profile,
          .time = &time,
          .verbosity
          = job->request->verbose ? VERBOSITY_NORMAL : VERBOSITY_QUIET };
  ARRAY_FOR_EACH (path, run->binaries)
    command_note ("converting the samples of %s", *path);
  struct error *err = convert (&request);
  AUTO_FREE char *summary = err ? NULL : time_use_summary (&time);
  json_object_set_new (result, TIME_USE, json_from_text (summary));
  return err;
}

static struct error *
keep_binaries (struct job *job, const struct run *run,
               const struct attempt *attempt, json_t *result)
{
  json_t *paths = json_array ();
  json_object_set_new (result, BINARIES, paths);
  ARRAY_FOR_EACH (path, run->binaries)
    {
      footprint_add_file (attempt->footprint, *path);
      json_array_append_new (paths, json_string_nocheck (*path));
      if (is_newer (*path, attempt->start))
        json_object_set_new (result, BUILDS, json_true ());
      struct error *err = baseline_save (&job->folder, *path);
      if (err)
        return err;
    }
  return NULL;
}

static struct error *
do_run (struct job *job, struct run *run, json_t *result)
{
  SCOPED (attempt) attempt = { 0 };
  struct error *err
      = attempt_init (&attempt, &job->checkpoints, &run->identity);
  if (!err)
    err = execute (job, run);
  if (err)
    return err;
  attempt_finish (&attempt);
  if (!run->recording)
    find_opened_binaries (job, &attempt, run);
  else if (!(err = find_sampled_binaries (job, run)))
    err = convert_run (job, run, result);
  if (!err)
    err = keep_binaries (job, run, &attempt, result);
  return err ? err
             : attempt_commit (&attempt, &job->checkpoints,
                               json_incref (result));
}

static void
take_result (struct job *job, const struct run *run, const json_t *result)
{
  size_t i;
  json_t *path;
  json_array_foreach (json_object_get (result, BINARIES), i, path)
    paths_add (&job->binaries, json_string_value (path));
  job->workload_builds |= json_is_true (json_object_get (result, BUILDS));
  const char *time = json_string_value (json_object_get (result, TIME_USE));
  if (time)
    command_note ("in %s, %s", run->name, time);
}

struct error *
train (struct job *job)
{
  struct error *err = NULL;
  for (size_t i = 0; !err && i < count_runs (job); i++)
    {
      SCOPED (run) run = run_at (job, i);
      json_t *result = json_incref (find_result (job, &run));
      if (result)
        command_note ("reusing %s", run.name);
      else
        err = do_run (job, &run, result = json_object ());
      if (!err)
        take_result (job, &run, result);
      json_decref (result);
    }
  return err;
}

struct error *
make_profile (struct job *job)
{
  const struct optimize_request *request = job->request;
  SCOPED (profile) sum = { 0 };
  SCOPED (mixture) mixture = { 0 };
  struct error *err = NULL;
  for (size_t i = 0; !err && i < arrlenu (request->trainings); i++)
    {
      const char *path = training_profile (job, i);
      SCOPED (profile) part = { 0 };
      if (!(err = profile_read (path, &part)))
        err = mixture_add (&mixture, &sum, &part, path,
                           request->trainings[i].weight);
    }
  if (!err)
    err = mixture_finish (&mixture, &sum);
  SCOPED (profile_output) output = { .path = request->profile };
  if (!err)
    err = profile_output_write (&output, &sum);
  return err ? err : output_copy (request->profile, job->profile);
}
