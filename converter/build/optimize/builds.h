/* The two builds of "afdo optimize".
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_OPTIMIZE_BUILDS_H
#define AFDO_BUILD_OPTIMIZE_BUILDS_H

#include "converter/build/optimize/job.h"

/* Each build is done only if an earlier run has not left what is needed.  */
struct error *build_for_recording (struct job *job);
struct error *build_with_profile (struct job *job);

/* Give the compilers of the first build their options for the second.  */
struct error *find_plugins (struct job *job);

/* If the second build is not whole, see that the tree passes neither for the
   project's own build nor for the result.  */
void abandon_builds (struct job *job);

/* Have a plain build replace what the tree holds.  Return a phrase that tells
   the user so, or what else to do.  */
const char *outdate_tree (struct job *job);

/* The user's commands may have removed the profile, or its directory.  */
struct error *restore_profile (const struct job *job);

#endif
