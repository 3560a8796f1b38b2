/* Keeping a compact profile up to date.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UPDATE_UPDATE_H
#define AFDO_UPDATE_UPDATE_H

#include <stdbool.h>

struct update_request
{
  const char *path;
  const char **profiles; /* An stb array.  */
  const char *label;     /* Or null, to keep those of the profiles.  */
  bool check_only;       /* Write nothing, and fail if it would change.  */
};

/* Create or refresh the file of REQUEST, and say what has changed.  */
struct error *update_profile (const struct update_request *request);

#endif
