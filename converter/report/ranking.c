/* A profile's functions from the hottest down.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/ranking.h"

#include "common/profile/contexts.h"
#include "common/profile/lines.h"
#include "common/util/base.h"

static int
compare_ranks (const void *left, const void *right)
{
  const struct ranked_function *a = left, *b = right;
  if (a->weight != b->weight)
    return COMPARE (b->weight, a->weight);
  return a->sampled != b->sampled ? COMPARE (b->sampled, a->sampled)
                                  : COMPARE (a->versions, b->versions);
}

static void
rank_functions (struct ranking *ranking)
{
  const struct profile *profile = ranking->profile;
  struct ranked_function *last = NULL;
  ARRAY_FOR_EACH (version, profile->functions)
    {
      const struct identity *id = &(*version)->id;
      if (!last || last->name != id->name || last->unit != id->unit)
        {
          last = arraddnptr (ranking->functions, 1);
          *last = (struct ranked_function){ .name = id->name,
                                            .unit = id->unit,
                                            .versions = version };
        }
      uint64_t weight = instance_weight (profile, *version);
      last->n_versions++;
      last->weight = saturating_add (last->weight, weight);
      last->entry = saturating_add (
          last->entry, profile_executions (profile, &(*version)->entry));
      last->sampled |= instance_was_sampled (profile, *version);
      ranking->weight = saturating_add (ranking->weight, weight);
    }
  ARRAY_FOR_EACH (function, ranking->functions)
    ranking->n_sampled += function->sampled;
  ARRAY_SORT (ranking->functions, compare_ranks);
}

void
ranking_init (struct ranking *ranking, const struct profile *profile)
{
  *ranking = (struct ranking){ .profile = profile, .whole = profile };
  rank_functions (ranking);
}

void
ranking_init_with_contexts (struct ranking *ranking,
                            const struct profile *whole)
{
  *ranking = (struct ranking){ .whole = whole };
  ranking->profile = profile_without_contexts (whole, &ranking->context_free);
  rank_functions (ranking);
  context_list_init (&ranking->contexts, whole, false);
}

void
ranking_deinit (struct ranking *ranking)
{
  arrfree (ranking->functions);
  context_list_deinit (&ranking->contexts);
  profile_deinit (&ranking->context_free);
}
