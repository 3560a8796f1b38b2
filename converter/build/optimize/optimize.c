/* Build a project, record it, and build it again with the profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/optimize/optimize.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/build/optimize/builds.h"
#include "converter/build/optimize/results.h"
#include "converter/build/optimize/training.h"
#include "converter/util/command.h"
#include "converter/util/output.h"

static void
job_deinit (struct job *job)
{
  ARRAY_FREE_ALL (job->binaries);
  ARRAY_FREE_ALL (job->plugins);
  free (job->profile);
  build_deinit (&job->first);
  build_deinit (&job->second);
  checkpoints_deinit (&job->checkpoints);
  work_folder_deinit (&job->folder);
}

static struct error *
check_writable (struct job *job)
{
  SCOPED (output) trial = { 0 };
  return output_init (&trial, job->request->profile);
}

static struct shell_step
server_step (struct job *job, const char *name, const char *command)
{
  const char *log = folder_file (&job->folder, "%s.log", name);
  return (struct shell_step){ name, command, job_log (job, log), NULL };
}

static struct error *
set_up (struct job *job)
{
  const struct optimize_request *request = job->request;
  struct error *err = work_folder_init (&job->folder, request->folder);
  if (!err)
    err = build_init (&job->first);
  if (!err)
    err = build_init (&job->second);
  if (err)
    return err;
  arrput (job->checkpoints.own, job->folder.path);
  arrput (job->checkpoints.own, job->first.directory.path);
  arrput (job->checkpoints.own, job->second.directory.path);
  job->profile = concat (job->second.directory.path, "/profile.afdo", NULL);
  job->server = (struct server_steps){
    .start = server_step (job, "start", request->start),
    .ready = server_step (job, "ready", request->ready),
    .stop = server_step (job, "stop", request->stop),
    .ready_seconds = request->ready_seconds,
    .holder_file = folder_file (&job->folder, "holder")
  };
  return checkpoints_init (&job->checkpoints, &job->folder, request->restart);
}

static struct error *
conclude (struct job *job)
{
  bool is_slower = false;
  struct error *err = judge (job, &is_slower);
  fflush (stdout);
  if (!err)
    err = checkpoints_clear (&job->checkpoints);
  if (err || !is_slower)
    return err;
  return error_new ("the profile makes the program slower; train on work that "
                    "is more like what is judged.  The tree holds that build; "
                    "%s",
                    outdate_tree (job));
}

struct error *
optimize (const struct optimize_request *request)
{
  static struct error *(*const stages[]) (struct job *)
      = { check_writable, set_up,  check_recording, build_for_recording,
          find_plugins,   train,   make_profile,    build_with_profile,
          check_match,    conclude };
  SCOPED (job) job = { .request = request };
  struct error *err = NULL;
  for (size_t i = 0; !err && i < ARRAY_SIZE (stages); i++)
    err = stages[i](&job);
  abandon_builds (&job);
  if (json_object_size (job.checkpoints.steps) > 0)
    command_note ("%s has the logs and the finished steps; run this again to "
                  "go on from there",
                  request->folder);
  struct error *loss = restore_profile (&job);
  if (!loss)
    return err;
  error_free (err);
  return loss;
}
