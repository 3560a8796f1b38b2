/* What the stages of "afdo optimize" share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_OPTIMIZE_JOB_H
#define AFDO_BUILD_OPTIMIZE_JOB_H

#include "common/util/base.h"
#include "converter/build/build.h"
#include "converter/build/optimize/checkpoints.h"
#include "converter/build/optimize/request.h"
#include "converter/build/optimize/server.h"

/* The names of two checkpoints.  */
#define FIRST_BUILD "the first build"
#define SECOND_BUILD "the build with the profile"

/* Within the folder: what the plugin said of the second build.  */
#define SUMMARIES_FOLDER "summaries"

/* All arrays are stb arrays.  */
struct job
{
  const struct optimize_request *request;
  struct work_folder folder;
  struct checkpoints checkpoints;
  struct server_steps server; /* If the request has a start command.  */

  struct build first, second;
  int64_t start; /* The file time when the first build began.  */
  char **plugins;
  /* Until the second build is whole; see guard_tree.  */
  struct cleanup *outdating, *abandonment;

  char **binaries;      /* Those that were built and ran.  */
  bool workload_builds; /* One made some of them, as "make check" does.  */
  char *profile;        /* A copy that no clean command reaches.  */
  double matched;       /* The percentage of it that the build used.  */
};

/* Add a copy of PATH to the stb array *PATHS, unless that has one.  */
static inline void
paths_add (char ***paths, const char *path)
{
  ARRAY_FOR_EACH (known, *paths)
    if (strcmp (*known, path) == 0)
      return;
  arrput (*paths, xstrdup (path));
}

static inline bool
job_times (const struct job *job)
{
  const struct timing_options *timing = &job->request->timing;
  return !timing->has_rounds || timing->rounds > 0;
}

/* Return LOG, or null if the user wants to see the output.  */
static inline const char *
job_log (const struct job *job, const char *log)
{
  return job->request->verbose ? NULL : log;
}

#endif
