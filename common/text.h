/* What the reader and the writer of the text form share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_TEXT_H
#define AFDO_TEXT_H

#include "common/profile.h"

#define TEXT_FORMAT_VERSION 1

/* The words that name the values of three enums.  */
extern const char *const evidence_names[N_EVIDENCES];
extern const char *const point_kind_names[N_POINT_KINDS];
extern const char *const instance_kind_names[N_INSTANCE_KINDS];

/* What stands between the frames of a calling context.  */
#define FRAME_SEPARATOR " @ "

/* Cut the white space off the end of LINE, and return what follows the byte
   order mark that an editor may have put at its start.  */
char *text_trim_line (char *line);

/* Fill the empty PROFILE from TEXT, the contents of the file PATH.  TEXT is
   overwritten.  */
struct error *text_read (const char *path, char *text,
                         struct profile *profile);

#endif
