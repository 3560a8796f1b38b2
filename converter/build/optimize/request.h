/* What "afdo optimize" is asked to do.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_OPTIMIZE_REQUEST_H
#define AFDO_BUILD_OPTIMIZE_REQUEST_H

#include "converter/build/timing/rounds.h"
#include "converter/convert/weights.h"

struct workload
{
  const char *command;
  struct weight weight;
};

/* The commands are for the shell.  All but BUILD and TRAININGS may be null. */
struct optimize_request
{
  const char *build, *clean;
  struct workload *trainings; /* An stb array.  */
  const char *test;           /* What to judge on, if not those.  */
  const char *start, *ready, *stop;
  double ready_seconds;

  const char *profile; /* Where to keep it.  */
  const char *folder;  /* For the recordings and logs.  */
  const char *plugin;  /* Null to search for each compiler's.  */
  const char *mode;    /* One of RECORD_MODES.  */
  uint64_t period;     /* 0 for the default.  */
  struct timing_options timing;
  bool recordable; /* The result, too, is built for recording.  */
  bool restart;    /* Use nothing of an earlier run.  */
  bool verbose;
};

#endif
