/* Where two profiles of one program differ by more than chance.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UPDATE_DRIFT_H
#define AFDO_UPDATE_DRIFT_H

#include "common/profile/profile.h"

/* A zeroed one has found nothing.  */
struct drift
{
  double factor;      /* What brings new counts to the level of the old.  */
  struct map changed; /* A set of functions, by name and unit.  */
};

/* Compare OLD and NEW, which each have one kind of evidence.  */
void drift_init (struct drift *drift, const struct profile *old,
                 const struct profile *new);
void drift_deinit (struct drift *drift);

/* Whether the function ID is to have the counts of the new profile.  */
bool drift_has (const struct drift *drift, const struct identity *id);

/* Return the key of the functions that have the name and unit of ID.  The
   caller frees it.  */
char *function_key (const struct identity *id);

#endif
