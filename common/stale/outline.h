/* The layout of a function's source, as a profile or a body shows it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_STALE_OUTLINE_H
#define AFDO_STALE_OUTLINE_H

#include "common/unit/catalog.h"

/* A line and column that has code or a marker.  */
struct location
{
  int32_t line;
  uint32_t column;
  bool is_marker, is_test;
  uint64_t callees; /* The union of callee_bits.  */
};

/* A call, under one of the names of its callee.  */
struct anchor
{
  const char *key;
  struct location at; /* Only its line and column.  */
};

/* Both are stb arrays, in order and without repeats.  */
struct outline
{
  struct location *locations;
  struct anchor *anchors;
};

/* The callees of a call that may go anywhere.  */
#define ANY_CALLEE UINT64_MAX

/* Return the bits that stand for a callee with the lookup key KEY.  */
uint64_t callee_bits (const char *key);

/* Whether the unions of such bits A and B seem to have a callee in common.  */
bool share_callee (uint64_t a, uint64_t b);

/* Order by line and column, for qsort and bsearch.  */
int location_compare (const void *left, const void *right);

/* Likewise for anchors, by key and then by place.  */
int anchor_compare (const void *left, const void *right);

void outline_instance (struct outline *outline, struct catalog *catalog,
                       const struct instance *instance);
void outline_deinit (struct outline *outline);

/* Return the location of OUTLINE with the line and column of AT, or null.  */
const struct location *outline_find (const struct outline *outline,
                                     const struct location *at);

/* Let each call of OUTLINE go anywhere.  */
void outline_forget_callees (struct outline *outline);

/* The outline of each frame of a body.  */
struct body_outline
{
  const struct body *body;
  struct outline *frames; /* An stb array.  */
  bool *branches; /* For each frame, whether it spans several blocks.  */
};

void body_outline_init (struct body_outline *outline, struct catalog *catalog,
                        const struct body *body);
void body_outline_deinit (struct body_outline *outline);

#endif
