/* Build a project, record it, and build it again with the profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_OPTIMIZE_H
#define AFDO_BUILD_OPTIMIZE_H

#include "converter/record/record.h"

struct optimize_request
{
  const char *build, *train; /* Shell commands.  */
  const char *clean;         /* Likewise, or null.  */
  const char *profile;       /* Where to keep it.  */
  const char *plugin;        /* Null to search for each compiler's.  */
  enum record_mode mode;
  uint64_t period; /* 0 for the default.  */
  bool no_timing;
  unsigned rounds; /* Of timing; 0 for as many as fit in some seconds.  */
  bool verbose;
};

/* Carry out REQUEST, and print the results on standard output.  */
struct error *optimize (const struct optimize_request *request);

#endif
