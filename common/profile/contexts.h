/* Folding the calling contexts of a profile back into its functions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PROFILE_CONTEXTS_H
#define AFDO_PROFILE_CONTEXTS_H

#include "common/profile/profile.h"

/* Return PROFILE with the counts of each calling context added to the callee's
   base profile.  The result is PROFILE itself if that has no contexts, and
   otherwise the sorted COPY, which must be empty.  */
const struct profile *profile_without_contexts (const struct profile *profile,
                                                struct profile *copy);

/* Likewise, but leave the contexts that are worth inlining.  */
const struct profile *
profile_with_chosen_contexts (const struct profile *profile,
                              struct profile *copy);

/* Make the contexts within INSTANCE look like inlined calls, by taking their
   entries off its call targets.  */
void instance_inline_contexts (struct instance *instance);

/* Whether INSTANCE holds a context of KIND, at any depth.  */
bool instance_has_context (const struct instance *instance,
                           enum instance_kind kind);

#endif
