/* Find the part of a profile whose code a build did not compile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/unused-counts.h"

#include "common/util/base.h"

/* Directories are left out, since debug information may have other ones.  */
static char *
function_key (const char *name, const char *source)
{
  return concat (lbasename (source), "/", name, NULL);
}

/* Add to SOURCES the files of PROFILE that have a function in MATCHING.  One
   is proof enough: the compiler may have inlined the others away.  */
static void
find_compiled_sources (const struct profile *profile,
                       const struct matching *matching, struct map *sources)
{
  SCOPED (map) compiled = { 0 };
  ARRAY_FOR_EACH (function, matching->functions)
    {
      AUTO_FREE char *key
          = function_key ((*function)->name, (*function)->source);
      *map_slot_string (&compiled, key) = *function;
    }
  ARRAY_FOR_EACH (function, profile->functions)
    {
      const struct identity *id = &(*function)->id;
      AUTO_FREE char *key
          = id->source ? function_key (id->name, id->source) : NULL;
      if (key && map_find_string (&compiled, key))
        *map_slot_string (sources, id->source) = *function;
    }
}

struct unused_counts
find_unused_counts (const struct profile *profile,
                    const struct matching *matching)
{
  SCOPED (map) compiled = { 0 };
  find_compiled_sources (profile, matching, &compiled);
  const char *hottest = NULL;
  double total = 0, missed = 0, largest = 0;
  ARRAY_FOR_EACH (function, profile->functions)
    {
      const char *source = (*function)->id.source;
      struct counts counts = instance_total (*function);
      double count = (double)profile_executions (profile, &counts);
      total += count;
      if (!source || map_find_string (&compiled, source))
        continue;
      missed += count;
      if (count > largest)
        {
          largest = count;
          hottest = source;
        }
    }
  return (struct unused_counts){ hottest ? missed / total : 0, hottest };
}
