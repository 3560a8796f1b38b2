/* Match the inline contexts of a body with those of a profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ANNOTATE_MATCH_H
#define AFDO_ANNOTATE_MATCH_H

#include "common/stale/align.h"
#include "common/unit/catalog.h"

enum frame_match_kind
{
  MATCH_EXACT,    /* The profile has the whole context.  */
  MATCH_SKIPPED,  /* It has the caller's: the call tells of the entry.  */
  MATCH_BORROWED, /* Skipped or below a skipped frame, and filled in from the
                     callee's own profile.  */
  MATCH_NONE
};

struct frame_match
{
  enum frame_match_kind kind;
  const struct instance *instance; /* If exact or borrowed.  */
  /* The frame whose entry INSTANCE's counts are relative to; 0 if they are
     absolute.  */
  uint32_t base;
  /* The first frame with this INSTANCE and BASE.  The calls of one macro have
     one position, and so share their counts.  */
  uint32_t leader;
  bool has_columns, has_discriminators;
  bool is_twin;  /* INSTANCE is of a function that this was folded into.  */
  bool branches; /* It has an instance, and spans several blocks.  */
  bool has_changed_test;
  bool is_edited;             /* Its fingerprint has changed.  */
  struct alignment alignment; /* Of INSTANCE with the frame.  */
};

struct match
{
  struct catalog *catalog;
  const struct body *body;
  const struct catalog_record *source;
  /* The part of SOURCE's counts that is BODY's, once that is settled.  */
  const double *portion;
  struct frame_match *frames; /* One for each of BODY's.  */

  /* What verify_matches has found.  */
  bool is_unverified; /* Some of its source could not be compared.  */
  /* For each block, whether its test means something else now; null if none
     does.  */
  bool *changed_tests;
  double invalid_share; /* Of the counts, for that reason.  */
};

/* Match the body that has OUTLINE with SOURCE.  */
void match_init (struct match *match, struct catalog *catalog,
                 const struct body_outline *outline,
                 const struct catalog_record *source);
void match_deinit (struct match *match);

/* Whether FRAME's source has changed since its instance was recorded.  */
bool match_is_stale (const struct match *match, uint32_t frame);

/* Whether the function has enough left of what was recorded.  */
bool match_is_usable (const struct match *match);

/* Change *AT, a position in FRAME of the body, to the profile's form.  Return
   false if the profile has no counterpart.  */
bool match_position (const struct match *match, uint32_t frame,
                     struct position *at);

/* A run of an instance's points.  */
struct point_span
{
  const struct point *begin, *end;
};

/* A callee of an instance.  */
struct recorded_call
{
  struct identity callee;
  uint32_t discriminator;
  const struct instance *inlined; /* Null if it was really called.  */
  double count;
  double margin;   /* That of its position, or of its entry if inlined.  */
  double unproven; /* The part of COUNT that is only guessed to go to it.  */
};

/* Return what INSTANCE has at the line and column of AT.  The calls are an stb
   array, inlined ones first, which the caller frees.  */
struct point_span points_at (const struct instance *instance,
                             struct position at);
struct recorded_call *calls_at (const struct catalog *catalog,
                                const struct instance *instance,
                                struct position at);

/* Return the inlined instance for a call of CALLEE from AT in FRAME, or
   null.  */
const struct instance *match_call (const struct match *match, uint32_t frame,
                                   struct position at,
                                   const struct declaration *callee);

/* Whether the body calls or has inlined the function ID at AT in FRAME.  */
bool match_calls_directly (const struct match *match, uint32_t frame,
                           struct position at, const struct identity *id);

/* Set *FOUND to what the profile has of the statement CALL, if anything.  */
bool match_find_call (const struct match *match,
                      const struct body_statement *call,
                      struct recorded_call *found);

/* Identical functions are folded into one, so the profile may have a call of
   CALLEE from AT in FRAME under another name.  Return that, or null.  */
const char *match_twin_name (const struct match *match, uint32_t frame,
                             struct position at,
                             const struct declaration *callee);

/* A folded function whose address must stay its own becomes a wrapper, which
   only calls its twin.  If the source of MATCH is one, set *CALL to that.  */
bool match_is_wrapper (const struct match *match, struct recorded_call *call);

#endif
