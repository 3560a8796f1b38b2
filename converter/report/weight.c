/* The weight of a function: how often its lines ran, in all.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/weight.h"

#include "common/profile/lines.h"
#include "common/util/base.h"
#include "converter/util/command.h"

uint64_t
plain_executions (const struct profile *profile, uint64_t plain)
{
  return saturating_multiply (
      plain, profile->totals[profile_finest_evidence (profile)].scale);
}

uint64_t
instance_weight (const struct profile *profile,
                 const struct instance *instance)
{
  return plain_executions (profile, lines_total (profile, instance));
}

uint64_t
profile_weight (const struct profile *profile)
{
  uint64_t total = 0;
  ARRAY_FOR_EACH (function, profile->functions)
    total = saturating_add (total, instance_weight (profile, *function));
  return total;
}

void
warn_if_weightless (const char *path, const struct profile *profile)
{
  if (!profile_weight (profile))
    command_note ("warning: %s: has no counts; record a longer run", path);
}
