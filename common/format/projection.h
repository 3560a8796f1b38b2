/* The model as a stock GCC can best use it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_FORMAT_PROJECTION_H
#define AFDO_FORMAT_PROJECTION_H

#include "common/profile/profile.h"

/* The first GCC that reads gcov version 3.  Those before it read 2.  */
#define FIRST_GCC_OF_VERSION_3 16

struct projection
{
  /* It has one function of each name, no identity but names, and only code
     points, branch counts at scale 1 and positions that gcov can hold.  */
  struct profile profile;
  unsigned gcc_major;
  struct map files; /* By name: its file, or "" if it has several.  */
};

/* Project PROFILE for the GCC of version GCC_MAJOR.  The result shares its
   file names.  */
void projection_init (struct projection *projection,
                      const struct profile *profile, unsigned gcc_major);
void projection_deinit (struct projection *projection);

/* The base name of the one file that defines NAME, or null.  */
const char *projection_file (const struct projection *projection,
                             const char *name);

/* The rest is shared by the two halves of the projection.  */

/* The least count that GCC 12 to 15 take for hot.  */
#define STOCK_HOT_COUNT 2

/* Return the name under which GCC looks NAME up, or null if it cannot.  */
const char *projection_name (struct projection *projection, const char *name);

/* Return the VARIANT of NAME, as name_variant has it, or else NAME.  */
const char *projection_variant (struct projection *projection,
                                const char *name, char variant);

/* Add the lines and inlined calls of FROM to TO.  FROM is a function of
   PROFILE.  */
void projection_add_body (struct projection *projection,
                          const struct profile *profile,
                          const struct instance *from, struct instance *to);

#endif
