/* A profile's functions from the hottest down.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_RANKING_H
#define AFDO_REPORT_RANKING_H

#include "converter/report/context-list.h"
#include "converter/report/weight.h"

#include <stddef.h>

/* All versions of the function of one name and unit.  */
struct ranked_function
{
  const char *name, *unit;
  uint64_t weight, entry;
  struct instance *const *versions; /* Within the profile's functions.  */
  size_t n_versions;
  bool sampled;
};

struct ranking
{
  const struct profile *profile;
  struct ranked_function *functions; /* An stb array; sampled ones first.  */
  size_t n_sampled;
  uint64_t weight;

  /* From ranking_init_with_contexts.  */
  const struct profile *whole;
  struct profile context_free;
  struct context_list contexts;
};

/* PROFILE must be sorted.  */
void ranking_init (struct ranking *ranking, const struct profile *profile);

/* Likewise, but count each calling context of WHOLE under its own function,
   and list the contexts too.  */
void ranking_init_with_contexts (struct ranking *ranking,
                                 const struct profile *whole);
void ranking_deinit (struct ranking *ranking);

#endif
