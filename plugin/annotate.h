/* Give GCC the counts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_ANNOTATE_H
#define AFDO_PLUGIN_ANNOTATE_H

#include "plugin/unit-profile.h"

/* Tell GCC what is hot in the whole program.  This comes first.  */
void annotate_program (const unit_profile &profile);

/* Count and annotate every function of the unit.  */
void annotate_functions (unit_profile &profile);

#endif
