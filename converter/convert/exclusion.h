/* Leaving functions out of a profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONVERT_EXCLUSION_H
#define AFDO_CONVERT_EXCLUSION_H

#include "common/profile/profile.h"

#include <regex.h>

struct exclusion
{
  const char *pattern;
  regex_t regex;
  bool has_matched;
};

/* Return false if PATTERN is no extended regular expression.  */
bool exclusion_init (struct exclusion *exclusion, const char *pattern);

/* Remove from PROFILE the functions whose linkage name or demangled name
   EXCLUSION matches, and their inlined copies.  Nothing is then known of them,
   which is not to say that they are cold.  */
void profile_exclude (struct profile *profile, struct exclusion *exclusion);

#endif
