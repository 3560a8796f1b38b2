/* How a profile's weight is spread over its counts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/profile/histogram.h"

#include "common/util/base.h"

static void
add_instance (struct histogram *histogram, const struct profile *profile,
              const struct instance *instance)
{
  ARRAY_FOR_EACH (point, instance->points)
    {
      uint64_t count = profile_executions (profile, &point->counts);
      histogram->n_probes += point->kind == POINT_PROBE;
      if (point->kind == POINT_CODE)
        {
          if (count > histogram->max_count)
            histogram->max_count = count;
          arrput (histogram->counts, count);
          histogram->total = saturating_add (histogram->total, count);
        }
    }
  ARRAY_FOR_EACH (inlined, instance->inlined)
    add_instance (histogram, profile, *inlined);
}

static int
compare_falling (const void *a, const void *b)
{
  return COMPARE (*(const uint64_t *)b, *(const uint64_t *)a);
}

void
histogram_init (struct histogram *histogram, const struct profile *profile)
{
  *histogram = (struct histogram){ 0 };
  ARRAY_FOR_EACH (function, profile->functions)
    add_instance (histogram, profile, *function);
  ARRAY_SORT (histogram->counts, compare_falling);
}

void
histogram_deinit (struct histogram *histogram)
{
  arrfree (histogram->counts);
}

uint64_t
histogram_cutoff (const struct histogram *histogram, uint32_t millionths,
                  size_t *taken)
{
  uint64_t wanted = (unsigned __int128)histogram->total * millionths / 1000000;
  uint64_t sum = 0, last = 0;
  *taken = 0;
  ARRAY_FOR_EACH (count, histogram->counts)
    {
      if (sum >= wanted && (*count != last || !last))
        break;
      last = *count;
      sum = saturating_add (sum, last);
      ++*taken;
    }
  return last;
}

void
histogram_summarize (const struct histogram *histogram,
                     struct profile_summary *summary)
{
  size_t taken;
  summary->max_count = histogram->max_count;
  summary->n_probes = histogram->n_probes;
  summary->total = histogram->total;
  summary->count_at_99 = histogram_cutoff (histogram, 990000, &taken);
  summary->count_at_99_9 = histogram_cutoff (histogram, 999000, &taken);
}

void
profile_summarize (const struct profile *profile,
                   struct profile_summary *summary)
{
  SCOPED (histogram) histogram;
  histogram_init (&histogram, profile);
  histogram_summarize (&histogram, summary);
}
