/* What the reader and the writer of the text form share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_FORMAT_TEXT_H
#define AFDO_FORMAT_TEXT_H

#include "common/profile/profile.h"
#include "common/util/text-lines.h"

/* The words that name the values of three enums.  */
extern const char *const evidence_names[N_EVIDENCES];
extern const char *const point_kind_names[N_POINT_KINDS];
extern const char *const instance_kind_names[N_INSTANCE_KINDS];

/* What stands between the frames of a calling context.  */
#define FRAME_SEPARATOR " @ "

/* Fill the empty PROFILE from TEXT.  */
struct error *text_read (struct cursor text, struct profile *profile);

#endif
