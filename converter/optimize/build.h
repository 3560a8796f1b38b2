/* Run an unmodified build with more options for GCC, and see what it compiles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_H
#define AFDO_BUILD_H

#include "common/map.h"
#include "converter/optimize/flags.h"
#include "converter/optimize/step.h"
#include "converter/scratch.h"

struct build
{
  struct scratch directory;
  /* What the build did, as stb arrays of real paths without repeats.  Sources
     that it removed again, as "configure" does, are left out.  */
  const char **compilers, **sources;
  bool optimized; /* Some of those sources were compiled above -O0.  */
  struct map paths;
};

struct error *build_init (struct build *build);

/* Add FLAGS to each run of COMPILER.  Null means every GCC, and that the build
   is to be recorded, so it must not strip its programs.  */
struct error *build_add_flags (struct build *build, const char *compiler,
                               const struct flags *flags);

struct error *build_run (struct build *build, const struct step *step);

/* Likewise, but have the build take the sources of EARLIER for changed.  */
struct error *build_run_again (struct build *build, const struct step *step,
                               const struct build *earlier);

void build_deinit (struct build *build);

#endif
