/* The compact text form, which "afdo update" writes.  It is indexed while it
   is opened, so that a compilation parses only the functions that it has.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_FORMAT_COMPACT_H
#define AFDO_FORMAT_COMPACT_H

#include "common/format/text-scan.h"
#include "common/profile/histogram.h"
#include "common/util/fields.h"
#include "common/util/text-lines.h"

/* The letter of each kind of point.  */
#define COMPACT_POINT_LETTERS "cstpST"

/* In place of the unit of functions with external linkage.  */
#define COMPACT_NO_UNIT "-"

/* All arrays here are stb arrays.  */

struct compact_line
{
  size_t start; /* In the text.  */
  size_t number, indent;
  bool is_loaded;
};

struct compact_reference
{
  uint32_t hash;
  size_t line; /* One that is not indented.  */
  size_t next; /* 1 + the index of the next in its bucket, or 0.  */
};

/* A zeroed one has no functions.  */
struct compact_text
{
  char *path;
  struct buffer text; /* The lines, without indentation, as strings.  */
  struct compact_line *lines;
  struct compact_reference *references;
  size_t *buckets;         /* Like the NEXT of a reference.  */
  struct map fingerprints; /* By name: 1 + the start of each in the text.  */
  struct profile_summary summary;
};

/* Take the rest of LINES, and set the id of PROFILE, which has all that stood
   above them.  */
struct error *compact_text_init (struct compact_text *compact,
                                 struct text_lines *lines,
                                 struct profile *profile);
void compact_text_deinit (struct compact_text *compact);

/* As section_load and section_load_all.  */
struct error *compact_text_load (struct compact_text *compact, uint32_t hash,
                                 struct profile *profile);
struct error *compact_text_load_all (struct compact_text *compact,
                                     struct profile *profile);

#endif
