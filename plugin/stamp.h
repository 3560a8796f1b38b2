/* Name the profile in the object file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_STAMP_H
#define AFDO_PLUGIN_STAMP_H

#include "plugin/unit-profile.h"

/* Add the note that "afdo show BINARY" reads.  */
void stamp_unit (const unit_profile &profile);

#endif
