/* Spelling the paths of a profile so that they hold in every checkout.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UPDATE_PATHS_H
#define AFDO_UPDATE_PATHS_H

#include "common/profile/profile.h"

/* A zeroed one is ready.  */
struct path_speller
{
  struct map kept; /* The set of spellings to use where they fit.  */
  struct source_tree **trees; /* An stb array.  */
  struct map tree_of;         /* By recorded path.  */
  struct map spellings;       /* By recorded path; tails of those.  */
};

/* Prefer the spellings in PROFILE, which are relative already.  */
void path_speller_keep (struct path_speller *speller,
                        const struct profile *profile);

/* Note the paths of PROFILE, which come from one checkout.  */
void path_speller_add (struct path_speller *speller,
                       const struct profile *profile);

/* Choose the spellings, once all profiles have been added.  */
void path_speller_choose (struct path_speller *speller);

/* Return the tail that has been chosen of PATH, which may be null.  */
const char *path_speller_find (const struct path_speller *speller,
                               const char *path);

void path_speller_deinit (struct path_speller *speller);

#endif
