/* Find the profiles of functions that were renamed or moved.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_STALE_RENAME_H
#define AFDO_STALE_RENAME_H

#include "common/unit/catalog.h"

/* Whether a function of the unit's file got a sample, under any name of
   either.  */
bool unit_file_has_samples (struct catalog *catalog);

/* Whether the profile can have FUNCTION only under another name.  */
bool is_new_function (struct catalog *catalog,
                      const struct declaration *function);

/* Give the new functions with the N BODIES the profiles of like functions that
   are gone.  Each function of the unit must have been declared.  */
void match_renames (struct catalog *catalog, const struct body *bodies,
                    size_t n);

#endif
