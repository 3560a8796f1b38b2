/* Reduce instances and bodies to outlines.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/stale/outline.h"

#include "common/util/base.h"

#include <libiberty/hashtab.h>

/* A name has one bit in each half of the word.  */

uint64_t
callee_bits (const char *key)
{
  hashval_t hash = iterative_hash (key, strlen (key), 0);
  return UINT64_C (1) << hash % 32 | UINT64_C (1) << (32 + hash / 32 % 32);
}

bool
share_callee (uint64_t a, uint64_t b)
{
  return (uint32_t)(a & b) != 0 && (a & b) >> 32 != 0;
}

int
location_compare (const void *left, const void *right)
{
  const struct location *a = left, *b = right;
  return a->line != b->line ? COMPARE (a->line, b->line)
                            : COMPARE (a->column, b->column);
}

int
anchor_compare (const void *left, const void *right)
{
  const struct anchor *a = left, *b = right;
  int order = strcmp (a->key, b->key);
  return order ? order : location_compare (&a->at, &b->at);
}

const struct location *
outline_find (const struct outline *outline, const struct location *at)
{
  return outline->locations
             ? bsearch (at, outline->locations, arrlenu (outline->locations),
                        sizeof *at, location_compare)
             : NULL;
}

static struct location *
add_location (struct outline *outline, struct position at)
{
  struct location location = { .line = at.line, .column = at.column };
  if (!outline->locations
      || location_compare (&arrlast (outline->locations), &location) != 0)
    arrput (outline->locations, location);
  return &arrlast (outline->locations);
}

static void
add_call (struct outline *outline, struct position at, const char *key)
{
  add_location (outline, at)->callees |= callee_bits (key);
  struct anchor anchor = { key, { .line = at.line, .column = at.column } };
  arrput (outline->anchors, anchor);
}

static void
sort_anchors (struct outline *outline)
{
  struct anchor *anchors = outline->anchors;
  ARRAY_SORT (anchors, anchor_compare);
  size_t n = 0;
  ARRAY_FOR_EACH (anchor, anchors)
    if (n == 0 || anchor_compare (anchor, &anchors[n - 1]) != 0)
      anchors[n++] = *anchor;
  arrsetlen (outline->anchors, n);
}

static void
sort_outline (struct outline *outline)
{
  sort_anchors (outline);
  AUTO_ARRAY struct location *unsorted = outline->locations;
  outline->locations = NULL;
  ARRAY_SORT (unsorted, location_compare);
  ARRAY_FOR_EACH (location, unsorted)
    {
      struct location *merged = add_location (
          outline, (struct position){ location->line, location->column, 0 });
      merged->is_marker |= location->is_marker;
      merged->is_test |= location->is_test;
      merged->callees |= location->callees;
    }
}

void
outline_instance (struct outline *outline, struct catalog *catalog,
                  const struct instance *instance)
{
  *outline = (struct outline){ 0 };
  ARRAY_FOR_EACH (point, instance->points)
    {
      if (point->kind == POINT_PROBE)
        continue;
      struct location *location = add_location (outline, point->at);
      location->is_marker |= point->kind == POINT_STATEMENT;
      location->is_test |= point->kind == POINT_TEST;
      ARRAY_FOR_EACH (target, point->targets)
        add_call (outline, point->at, catalog_key (catalog, target->name));
    }
  ARRAY_FOR_EACH (inlined, instance->inlined)
    add_call (outline, (*inlined)->call,
              catalog_key (catalog, (*inlined)->id.name));
  sort_outline (outline);
}

void
outline_deinit (struct outline *outline)
{
  arrfree (outline->locations);
  arrfree (outline->anchors);
}

void
outline_forget_callees (struct outline *outline)
{
  ARRAY_FOR_EACH (location, outline->locations)
    if (location->callees)
      location->callees = ANY_CALLEE;
  arrfree (outline->anchors);
}

/* Add a call at AT under each name that a profile may have for CALLEE.  */
static void
add_names (struct outline *outline, struct position at,
           struct catalog *catalog, const struct declaration *callee)
{
  add_call (outline, at, callee->key);
  if (callee->id.unit)
    add_call (outline, at, callee->plain_key);
  if (callee->former)
    add_call (outline, at, catalog_key (catalog, callee->former->name));
}

void
body_outline_init (struct body_outline *outline, struct catalog *catalog,
                   const struct body *body)
{
  struct outline *frames = NULL;
  arrput (frames, (struct outline){ 0 });
  for (const struct body_frame *frame = body->frames + 1;
       frame < body->frames + body->n_frames; frame++)
    {
      arrput (frames, (struct outline){ 0 });
      add_names (&frames[frame->parent], frame->call, catalog,
                 frame->function);
    }
  for (size_t i = 0; i < body->n_statements; i++)
    {
      const struct body_statement *statement = &body->statements[i];
      enum statement_kind kind = statement->kind;
      if (kind == STATEMENT_PROBE || kind == STATEMENT_ENTRY)
        continue;
      struct location *location
          = add_location (&frames[statement->frame], statement->at);
      location->is_marker |= kind == STATEMENT_MARKER;
      location->is_test |= kind == STATEMENT_TEST;
      if (statement->callee)
        add_names (&frames[statement->frame], statement->at, catalog,
                   statement->callee);
      else if (kind == STATEMENT_INDIRECT_CALL)
        location->callees = ANY_CALLEE;
    }
  ARRAY_FOR_EACH (frame, frames)
    sort_outline (frame);
  *outline
      = (struct body_outline){ body, frames, find_branching_frames (body) };
}

void
body_outline_deinit (struct body_outline *outline)
{
  ARRAY_FOR_EACH (frame, outline->frames)
    outline_deinit (frame);
  arrfree (outline->frames);
  free (outline->branches);
}
