/* Give GCC the sizes, divisors and trip counts of the profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_VALUE_PROFILE_H
#define AFDO_PLUGIN_VALUE_PROFILE_H

#include "plugin/describe.h"

/* Apply the values that COUNTS has for CODE, the current function, whose
   blocks have their counts.  This may split blocks, but keeps statements.  */
void apply_values (const unit_profile &profile, const description &code,
                   const function_counts &counts);

#endif
