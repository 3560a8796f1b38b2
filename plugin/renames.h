/* Functions that the profile knows by another name.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_RENAMES_H
#define AFDO_PLUGIN_RENAMES_H

#include "plugin/unit-profile.h"

/* Show PROFILE the functions that it lacks, so that it can recognize them.  */
void find_renames (unit_profile &profile);

#endif
