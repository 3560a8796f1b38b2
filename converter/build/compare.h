/* Time a command with the programs of two builds, turn about.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_COMPARE_H
#define AFDO_BUILD_COMPARE_H

#include "converter/build/build.h"
#include "converter/util/scratch.h"

/* Copies of the binaries of the first build.  */
struct baseline
{
  struct scratch directory;
  char *const *paths; /* An stb array of where they were.  */
};

/* Copy the binaries at PATHS, which must outlive BASELINE.  */
struct error *baseline_init (struct baseline *baseline, char *const *paths);
void baseline_deinit (struct baseline *baseline);

/* Ratios of the baseline's processor time to the new build's.  */
struct old_speedup
{
  unsigned rounds;
  double median, least, greatest;
};

/* Run STEP ROUNDS times with each build, or for some seconds if that is 0.
   Whatever it compiles gets the options of BUILD, the new one, whose binaries
   are in place afterwards, whatever happens.  */
struct error *baseline_compare (const struct baseline *baseline,
                                struct build *build,
                                const struct shell_step *step, unsigned rounds,
                                struct old_speedup *speedup);

#endif
