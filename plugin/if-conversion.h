/* Replace unpredictable branches by conditional moves.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_IF_CONVERSION_H
#define AFDO_PLUGIN_IF_CONVERSION_H

#include "plugin/describe.h"

/* Do so in the current function, which has the COUNTS of its CODE.  */
void convert_unpredictable_branches (const unit_profile &profile,
                                     const description &code,
                                     const function_counts &counts);

#endif
