/* The standard part of a profile file: gcov afdo versions 2 and 3.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_GCOV_H
#define AFDO_GCOV_H

#include "common/fields.h"
#include "common/profile.h"

#define GCOV_MAGIC 0x67636461
#define GCOV_TAG_SUMMARY 0xa8000000
#define GCOV_TAG_NAMES 0xaa000000
#define GCOV_TAG_FUNCTIONS 0xac000000
#define GCOV_TAG_MODULES 0xae000000
#define GCOV_TAG_WORKING_SET 0xaf000000

#define GCOV_TARGET_KIND 7
#define GCOV_UNKNOWN_FILE UINT32_MAX
#define GCOV_WORKING_SET_SIZE ((size_t)128 * 12)

/* The first GCC that reads version 3.  Those before it read version 2.  */
#define FIRST_GCC_OF_VERSION_3 16

/* Read the standard part from CUR into the empty PROFILE, and leave CUR at
   its end.  If CANONICAL, add up the clones and pieces of each function.  */
void gcov_read (struct cursor *cur, bool canonical, struct profile *profile);

/* Append the standard part for PROJECTION, which profile_project made.  */
void gcov_write (const struct profile *projection, unsigned version,
                 struct buffer *file);

/* Fill the empty PROJECTION with what the stock GCC of version GCC_MAJOR makes
   the best use of, given PROFILE.  It has one function of each name, and only
   code points, branch counts at scale 1 and positions that gcov can hold.  */
void profile_project (const struct profile *profile, unsigned gcc_major,
                      struct profile *projection);

#endif
