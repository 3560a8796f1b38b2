/* Run an unmodified build with more options for GCC, and see what it compiles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_BUILD_H
#define AFDO_BUILD_BUILD_H

#include "common/util/json.h"
#include "common/util/map.h"
#include "converter/build/flags.h"
#include "converter/build/step.h"
#include "converter/util/scratch.h"

#include <time.h>

struct compiler
{
  char *driver;
  char *options; /* The file for its options, from a build's directory.  */
};

struct compiled_source
{
  char *path;                    /* Real.  */
  struct timespec compiled;      /* Its time when the build ended.  */
  struct timespec before, after; /* Its times around build_outdate.  */
};

struct build
{
  struct scratch directory;
  char *summaries;  /* Where the plugin writes them.  */
  char **variables; /* Those of a step whose compilers get the options.  */
  /* What the build did, as stb arrays without repeats.  Sources that it
     removed again, as "configure" does, are left out.  */
  struct compiler *compilers;
  struct compiled_source *sources;
  bool optimized;  /* Some of those sources were compiled above -O0.  */
  struct map seen; /* The sources' paths and the compilers' options.  */
};

struct error *build_init (struct build *build);

/* Have every GCC make debug information, and strip nothing.  */
struct error *build_prepare_recording (struct build *build);

/* Add FLAGS to each run of COMPILER that can use a profile.  */
struct error *build_add_flags (struct build *build,
                               const struct compiler *compiler,
                               const struct flags *flags);

/* Run STEP with BUILD's variables, and note what it compiles.  */
struct error *build_run (struct build *build, const struct shell_step *step);

/* Note what other steps with BUILD's variables have compiled.  */
struct error *build_read_log (struct build *build);

/* Return the real paths that options such as -I named, as an stb array for
   ARRAY_FREE_ALL.  */
char **build_searched_paths (const struct build *build);

/* Save the compilers and sources of BUILD, and add saved ones to it.  */
json_t *build_to_json (const struct build *build);
void build_from_json (struct build *build, const json_t *saved);

/* Touch the sources that BUILD has compiled so far, so that the next build
   compiles them again.  Return false if some could not be touched.  */
bool build_outdate (struct build *build);

/* Undo that for the sources that LATER has compiled.  */
void build_restore_times (const struct build *build,
                          const struct build *later);

/* Undo it for all, whichever run touched them.  They must be unchanged.  */
void build_make_current (const struct build *build);

void build_deinit (struct build *build);

#endif
