/* Running the workloads with the first build, and making the profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_OPTIMIZE_TRAINING_H
#define AFDO_BUILD_OPTIMIZE_TRAINING_H

#include "converter/build/optimize/job.h"

/* Find out, before any build, whether this machine lets us record.  */
struct error *check_recording (struct job *job);

/* Whether an earlier run has left all that needs the first build.  */
bool training_is_done (struct job *job);

/* Record and convert each training, and try the test.  Find the binaries that
   they run, and keep copies of those.  */
struct error *train (struct job *job);

/* Mix the trainings' profiles by their weights.  */
struct error *make_profile (struct job *job);

/* Return the path of the recording of training INDEX.  */
const char *training_recording (struct job *job, size_t index);

#endif
