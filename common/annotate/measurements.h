/* What a matched profile says about the blocks of a body.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ANNOTATE_MEASUREMENTS_H
#define AFDO_ANNOTATE_MEASUREMENTS_H

#include "common/annotate/body-counts.h"
#include "common/annotate/match.h"
#include "common/flow/dominance.h"

/* A block or an edge that has a measured position.  */
struct member
{
  bool is_edge;
  uint32_t index;
  uint32_t times; /* How often it has that position.  */
};

/* Return the block of BODY that MEMBER is, or leaves.  */
static inline uint32_t
member_block (const struct body *body, const struct member *member)
{
  return member->is_edge ? body->edges[member->index].src : member->index;
}

/* How much it matters that a result falls below a count, and rises above.
   For a lower bound, the latter is 0.  */
struct trust
{
  double below, above;
};

/* One count of the profile.  Several blocks share it where the debug
   information cannot tell them apart, as within a macro.  */
struct measurement
{
  double count, margin; /* As in struct counts.  */
  struct trust trust;
  /* COUNT is that of the busiest member, rather than the sum of all.  */
  bool is_peak;
  /* Unless this is NO_BLOCK, COUNT is per execution of this block.  */
  uint32_t per_block;
  /* Unless this is NO_BLOCK, COUNT holds only if it is clearly below that of
     this block.  Otherwise the code may have been moved there.  */
  uint32_t guard;
  uint32_t first_member, n_members;
};

/* Both are stb arrays.  */
struct measurements
{
  struct measurement *items;
  struct member *members;
};

void measurements_init (struct measurements *measurements,
                        const struct match *match);
void measurements_deinit (struct measurements *measurements);

/* Two steps of measurements_init.  The first makes each block that the
   recorded binary had merged with another a member of that one's measurements.
   The second makes lower bounds of those within loops that it did without.  */
void share_with_merged_blocks (struct measurements *measurements,
                               const struct match *match);
void bound_removed_loops (struct measurements *measurements,
                          const struct match *match,
                          const struct dominance *dominance);

/* Another: measure edges by the outcomes of jumps.  ENTRY_BLOCKS has the first
   block of each frame.  */
void measure_outcomes (struct measurements *measurements,
                       const struct match *match,
                       const struct dominance *dominance,
                       const uint32_t *entry_blocks);

/* Set the PER_BLOCK of ITEM, which is in FRAME.  The counts of a borrowed
   profile hold only for each of its entries.  */
void relate_to_base (struct measurement *item, const struct match *match,
                     uint32_t frame, const uint32_t *entry_blocks);

/* Another: keep flow out of the calls that the recorded binary did without.
   LOST_TESTS tells which blocks end in a test that it had no jump for.  */
void close_dead_arms (struct measurements *measurements,
                      const struct match *match,
                      const struct dominance *dominance,
                      const bool *lost_tests);

/* The last step: keep flow out of the blocks that throw or abort, unless they
   have a count.  */
void close_dead_ends (struct measurements *measurements,
                      const struct body *body,
                      const struct dominance *dominance);

/* Add to WANTED that MEMBER ran COUNT times.  */
void ask_for_count (struct measurements *wanted, struct member member,
                    double count, struct trust trust);

/* Add to COUNTS the PORTION of the flow that best fits MEASUREMENTS.
   PER_SAMPLE is about the count that one sample gives.  */
void infer_counts (struct body_counts *counts,
                   const struct measurements *measurements, double per_sample,
                   double portion);

/* Replace the flow in COUNTS by the one that best fits WANTED.  */
void infer_again (struct body_counts *counts,
                  const struct measurements *wanted, double per_sample);

/* Lead enough of the flow in COUNTS through each block to reach LEAST.  */
void raise_blocks (struct body_counts *counts, const double *least,
                   double per_sample);

#endif
