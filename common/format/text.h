/* What the reader and the writer of the text form share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_FORMAT_TEXT_H
#define AFDO_FORMAT_TEXT_H

#include "common/profile/profile.h"
#include "common/util/text-lines.h"

#include <stdio.h>

/* The words that name the values of three enums.  */
extern const char *const evidence_names[N_EVIDENCES];
extern const char *const point_kind_names[N_POINT_KINDS];
extern const char *const instance_kind_names[N_INSTANCE_KINDS];

/* What stands between the frames of a calling context.  */
#define FRAME_SEPARATOR " @ "

struct compact_text;

/* Fill the empty PROFILE from TEXT.  Its functions in the compact form go to
   the empty COMPACT instead, to be loaded from there.  */
struct error *text_read (struct cursor text, struct profile *profile,
                         struct compact_text *compact);

/* Write TEXT, escaping the characters in SPECIAL and whatever else a reader
   would take for syntax.  */
void text_write_value (FILE *stream, const char *text, const char *special);

void text_write_position (FILE *stream, struct position at);

/* Write what stands above the functions, in a file of format VERSION.  */
void text_write_heading (FILE *stream, const struct profile *profile,
                         unsigned version);

#endif
