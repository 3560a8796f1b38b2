/* The profile model, which every tool and the plugin share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PROFILE_PROFILE_H
#define AFDO_PROFILE_PROFILE_H

#include "common/profile/position.h"
#include "common/profile/value-class.h"
#include "common/util/map.h"

#include <stdbool.h>

/* All arrays here are stb arrays.  All strings belong to the profile.  */

enum evidence
{
  EVIDENCE_BRANCH, /* A count is one execution seen in branch records.  */
  EVIDENCE_TIMER,  /* A count is samples over cost; see TIMER_COUNT_UNIT.  */
  N_EVIDENCES
};

/* The timer count of code that costs one cycle and got one sample.  */
#define TIMER_COUNT_UNIT 256

/* The latest version of the file format.  */
#define PROFILE_VERSION 2

/* The deepest nesting of instances that a profile may have.  */
#define PROFILE_MAX_DEPTH 512

struct counts
{
  uint64_t of[N_EVIDENCES];
  /* How much higher the timer count may be, however many samples there are; it
     may be lower by the same factor.  A call target has one only if it was
     guessed, and it is then the part of its count that may be wrong.  */
  uint64_t margin;
};

/* How much evidence of one kind a profile rests on.  */
struct evidence_total
{
  uint64_t samples; /* 0 if unknown, as in other converters' files.  */
  uint64_t events;  /* The sum of the samples' periods.  */
  /* The real executions that one count stands for; 0 without such evidence.
     Merging moves to the greatest common divisor, which is exact.  */
  uint64_t scale;
  /* The sum, over the samples, of the scale that each was converted at.
     Divided by SAMPLES it gives their mean scale, even after a merge.  Files
     call it "weight".  */
  uint64_t scale_sum;
};

/* What was counted at a position.  Copies made by the optimiser add up.
   Files store these values: add new kinds at the end.  */
enum point_kind
{
  POINT_CODE,      /* Its instructions, which may have been moved.  */
  POINT_STATEMENT, /* The markers of statements that begin there.  */
  POINT_TEST,      /* Its conditional and indirect jumps.  */
  POINT_PROBE,     /* The probe whose id is the discriminator.  */
  /* The markers and jumps that the kinds above leave out, since they show no
     further execution of the position: those that follow another of it, as in
     a macro, and the share of like statements that were merged with it.  */
  POINT_EXTRA_STATEMENT,
  POINT_EXTRA_TEST
};

#define N_POINT_KINDS (POINT_EXTRA_TEST + 1)

struct call_target
{
  const char *name, *unit; /* As in struct identity.  */
  struct counts counts;
};

/* A point with zero counts existed and got no sample.  Of a position without
   a point, nothing is known.  */
struct point
{
  struct position at;
  enum point_kind kind;
  struct counts counts;
  /* Only for POINT_CODE; sorted by name and unit.  Direct calls are listed
     even if they got no sample.  */
  struct call_target *targets;
};

/* How often the code at a position was seen with one class of value.  */
struct value_count
{
  struct position at;
  enum value_kind kind;
  uint64_t value; /* See value_class.  */
  struct counts counts;
};

/* How an instance came to be within its parent.  The last two are calling
   contexts: the recorded program made a call, which the parent still lists
   among its targets.  Files store these values.  */
enum instance_kind
{
  INSTANCE_INLINED, /* In the recorded program.  Functions have it too.  */
  INSTANCE_CHOSEN,  /* It is worth inlining.  */
  INSTANCE_CALLED   /* It is not.  */
};

#define N_INSTANCE_KINDS (INSTANCE_CALLED + 1)

/* A function, or one inlined call of it.  A function with no counts and no
   points existed and got no sample.  */
struct instance
{
  struct identity id;
  struct position call; /* In the parent; zero for a function.  */
  enum instance_kind kind;
  struct counts entry;
  struct point *points;       /* Sorted by position and kind.  */
  struct value_count *values; /* Sorted by position, kind and value.  */
  struct instance **inlined;  /* Sorted by position, identity and kind.  */
  uint64_t checksum;          /* Of the probed control-flow graph, or 0.  */

  /* What its source said, if the converter could read that.  A sum keeps the
     larger of each.  */
  uint64_t digest;         /* See source_text_digest; or 0.  */
  const char *fingerprint; /* See fingerprint_encode; or null.  */

  /* These are 0 if unknown, and in inlined instances.  Functions that differ
     in SHAPE or COMPILER stay side by side.  */
  uint64_t shape;     /* A hash of its positions and source.  */
  uint32_t compiler;  /* The major version of the GCC that built it.  */
  uint64_t first_run; /* Lower ran earlier.  Merging keeps the lowest.  */
};

/* Samples that went into a profile.  Each string is null if it is unknown.  */
struct profile_origin
{
  const char *binary; /* Without its directory.  */
  const char *build_id, *method;
  const char *label; /* The user's.  */
  uint64_t samples;
};

/* A zeroed profile is empty.  */
struct profile
{
  struct evidence_total totals[N_EVIDENCES];
  struct profile_origin *origins; /* Sorted by their strings.  */
  uint64_t stored_id;             /* See profile_id; or 0.  */
  struct instance **functions;    /* In order only after profile_sort.  */
  struct map strings, functions_by_key;
  bool has_contexts; /* It tells the callers of a function apart.  */
};

/* Each of the next six returns the named part, and first adds it with zero
   counts if it is missing.  Strings are copied.  Instances never move; points,
   values and targets move when a sibling is added.  */
struct instance *profile_function (struct profile *profile,
                                   const struct identity *id, uint64_t shape,
                                   uint32_t compiler);
struct instance *instance_inlined (struct profile *profile,
                                   struct instance *caller,
                                   struct position call,
                                   const struct identity *id);
struct instance *instance_callee (struct profile *profile,
                                  struct instance *caller,
                                  struct position call,
                                  const struct identity *id,
                                  enum instance_kind kind);
struct point *instance_point (struct instance *instance, struct position at,
                              enum point_kind kind);
struct value_count *instance_value (struct instance *instance,
                                    struct position at, enum value_kind kind,
                                    uint64_t value);
struct call_target *point_target (struct profile *profile, struct point *point,
                                  const char *name, const char *unit);

/* Add ORIGIN to those of PROFILE.  The samples of equal ones add up.  */
void profile_add_origin (struct profile *profile,
                         struct profile_origin origin);

/* Give the empty profile TO the totals and origins of FROM.  */
void profile_copy_heading (struct profile *to, const struct profile *from);

/* Add FUNCTION, which is at the scales of PROFILE, to that.  */
void profile_add_function (struct profile *profile,
                           const struct instance *function);

/* Return that point of INSTANCE, or null.  */
const struct point *instance_find_point (const struct instance *instance,
                                         struct position at,
                                         enum point_kind kind);

/* Add FROM to TO, saturating.  */
void counts_add (struct counts *to, const struct counts *from);

static inline bool
counts_are_nonzero (const struct counts *counts)
{
  return counts->of[EVIDENCE_BRANCH] || counts->of[EVIDENCE_TIMER];
}

/* Return COUNTS multiplied by FACTOR, saturating.  */
static inline struct counts
counts_times (struct counts counts, uint64_t factor)
{
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    if (__builtin_mul_overflow (counts.of[kind], factor, &counts.of[kind]))
      counts.of[kind] = UINT64_MAX;
  if (__builtin_mul_overflow (counts.margin, factor, &counts.margin))
    counts.margin = UINT64_MAX;
  return counts;
}

/* Add the counts of FROM and of all that it holds to TO, which belongs to
   PROFILE.  Both must be at PROFILE's scales.  */
void instance_add (struct profile *profile, struct instance *to,
                   const struct instance *from);

/* Call CHANGE, with DATA, on all the counts that INSTANCE holds.  */
void instance_change_counts (struct instance *instance,
                             void (*change) (struct counts *, const void *),
                             const void *data);

/* The sum of the code points of INSTANCE and of all that is inlined in it.  */
struct counts instance_total (const struct instance *instance);

/* Raise the digest and the fingerprint of INSTANCE, which belongs to PROFILE,
   to these.  */
void instance_note_text (struct profile *profile, struct instance *instance,
                         uint64_t digest, const char *fingerprint);

/* The first version of the file format that can hold all of PROFILE.  */
unsigned profile_version (const struct profile *profile);

/* Lower FUNCTION's first run to FIRST_RUN, unless that is unknown.  */
void function_note_run (struct instance *function, uint64_t first_run);

/* Add FROM to TO, WEIGHT times.  This is associative and commutative.  */
void profile_merge (struct profile *to, const struct profile *from,
                    uint64_t weight);

/* The real executions that COUNTS stands for, over all kinds of evidence.  */
uint64_t profile_executions (const struct profile *profile,
                             const struct counts *counts);

/* Whether INSTANCE, or anything in it, has a count.  */
bool instance_was_sampled (const struct profile *profile,
                           const struct instance *instance);

/* Put the functions in their canonical order.  */
void profile_sort (struct profile *profile);

/* Release what INSTANCE holds.  This is for one that is in no profile.  */
void instance_deinit (struct instance *instance);

void profile_deinit (struct profile *profile);

#endif
