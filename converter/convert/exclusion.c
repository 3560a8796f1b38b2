/* Leaving functions out of a profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/convert/exclusion.h"

#include "common/util/base.h"
#include "converter/util/display.h"

bool
exclusion_init (struct exclusion *exclusion, const char *pattern)
{
  *exclusion = (struct exclusion){ .pattern = pattern };
  return (*pattern
          && regcomp (&exclusion->regex, pattern, REG_EXTENDED | REG_NOSUB)
                 == 0);
}

static bool
is_excluded (struct exclusion *exclusion, const struct instance *instance)
{
  AUTO_FREE char *demangled = display_name (instance->id.name, false);
  bool matches
      = (regexec (&exclusion->regex, instance->id.name, 0, NULL, 0) == 0
         || regexec (&exclusion->regex, demangled, 0, NULL, 0) == 0);
  exclusion->has_matched |= matches;
  return matches;
}

static void
exclude_inlined (struct exclusion *exclusion, struct instance *caller)
{
  for (size_t i = arrlenu (caller->inlined); i-- > 0;)
    if (is_excluded (exclusion, caller->inlined[i]))
      {
        instance_deinit (caller->inlined[i]);
        free (caller->inlined[i]);
        arrdel (caller->inlined, i);
      }
    else
      exclude_inlined (exclusion, caller->inlined[i]);
}

void
profile_exclude (struct profile *profile, struct exclusion *exclusion)
{
  struct profile kept = { .has_contexts = profile->has_contexts };
  profile_copy_heading (&kept, profile);
  ARRAY_FOR_EACH (function, profile->functions)
    if (!is_excluded (exclusion, *function))
      {
        exclude_inlined (exclusion, *function);
        profile_add_function (&kept, *function);
      }
  profile_deinit (profile);
  *profile = kept;
}
