/* The standard part of a profile file: gcov afdo versions 2 and 3.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_FORMAT_GCOV_H
#define AFDO_FORMAT_GCOV_H

#include "common/format/projection.h"
#include "common/util/fields.h"

#define GCOV_MAGIC 0x67636461
#define GCOV_TAG_SUMMARY 0xa8000000
#define GCOV_TAG_NAMES 0xaa000000
#define GCOV_TAG_FUNCTIONS 0xac000000
#define GCOV_TAG_MODULES 0xae000000
#define GCOV_TAG_WORKING_SET 0xaf000000

#define GCOV_TARGET_KIND 7
#define GCOV_UNKNOWN_FILE UINT32_MAX
#define GCOV_WORKING_SET_SIZE ((size_t)128 * 12)

/* Read the standard part from CUR into the empty PROFILE, and leave CUR at
   its end.  If CANONICAL, add up the clones and pieces of each function.  */
void gcov_read (struct cursor *cur, bool canonical, struct profile *profile);

/* Append PROJECTION as the standard part.  */
void gcov_write (const struct projection *projection, struct buffer *file);

#endif
