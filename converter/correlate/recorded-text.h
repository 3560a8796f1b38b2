/* Note in a profile what the source of its functions said.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CORRELATE_RECORDED_TEXT_H
#define AFDO_CORRELATE_RECORDED_TEXT_H

#include "common/profile/profile.h"

#include <time.h>

/* Give each instance of PROFILE its digest and fingerprint, if its source can
   be read and has not been touched since the time BUILT.  */
void add_recorded_text (struct profile *profile, struct timespec built);

/* Take the fingerprints from the instances of PROFILE that got no sample.  */
void drop_unsampled_fingerprints (struct profile *profile);

#endif
