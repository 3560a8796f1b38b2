/* Where in the profile the functions of a unit's own file come from.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_STALE_RENAME_FILES_H
#define AFDO_STALE_RENAME_FILES_H

#include "common/annotate/unit-private.h"

struct heritage
{
  struct map listings; /* Those that the functions have found by name.  */
  struct map files;    /* The recorded files that the functions came from.  */
};

void heritage_init (struct heritage *heritage, struct unit *unit);
void heritage_deinit (struct heritage *heritage);

#endif
