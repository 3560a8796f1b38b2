/* The weight of a function: how often its lines ran, in all.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_WEIGHT_H
#define AFDO_REPORT_WEIGHT_H

#include "common/profile/profile.h"

/* The reports give every count in real executions, so that profiles of any
   period and kind compare.  Return those for the plain count PLAIN.  */
uint64_t plain_executions (const struct profile *profile, uint64_t plain);

/* The weight of INSTANCE: the executions of its lines and inlined lines.  */
uint64_t instance_weight (const struct profile *profile,
                          const struct instance *instance);

/* The sum of those of its functions.  */
uint64_t profile_weight (const struct profile *profile);

/* Say why a report on PROFILE, from the file PATH, would be empty.  */
void warn_if_weightless (const char *path, const struct profile *profile);

#endif
