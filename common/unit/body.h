/* A function as the compiler sees it, in plain structures.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UNIT_BODY_H
#define AFDO_UNIT_BODY_H

#include "common/profile/position.h"

#include <stdbool.h>
#include <stddef.h>

enum linkage
{
  LINKAGE_PUBLIC,
  LINKAGE_LOCAL,
  LINKAGE_WEAK /* A default, which another file may replace.  */
};

/* One source function.  There is one of these for each, so that they can be
   compared by address.  */
struct declaration
{
  struct identity id;
  enum linkage linkage;
  const char *key;       /* The lookup key of its name.  */
  const char *plain_key; /* That of its name without mangling.  */
  /* What the profile calls it, if it was renamed or moved; else null.  */
  const struct identity *former;
};

/* The function itself, or a call that has been inlined into it.  */
struct body_frame
{
  const struct declaration *function;
  uint32_t parent; /* A lower index; 0 for frame 0, the function.  */
  struct position call;
  uint32_t checksum; /* Of its probes, or 0.  */
};

enum statement_kind
{
  STATEMENT_CODE,
  STATEMENT_EDGE,   /* A jump or a copy that happens on an edge.  */
  STATEMENT_MARKER, /* The beginning of a source statement.  */
  STATEMENT_ENTRY,  /* The beginning of its frame.  */
  STATEMENT_PROBE,  /* Its number is the discriminator.  */
  STATEMENT_TEST,
  STATEMENT_CALL,
  STATEMENT_INDIRECT_CALL
};

struct body_statement
{
  enum statement_kind kind;
  uint32_t place; /* Its block, or for STATEMENT_EDGE its edge.  */
  uint32_t frame;
  struct position at;
  const struct declaration *callee; /* For STATEMENT_CALL.  */
};

struct body_edge
{
  uint32_t src, dest;
  double guess; /* The compiler's guess at its probability.  */
};

/* The operand of a test is computed in its function, or is a parameter.  */
#define ORIGIN_OWN UINT32_MAX
#define ORIGIN_PARAMETER (UINT32_MAX - 1)

#define NO_EDGE UINT32_MAX

/* Whenever a jump for the statement TEST has OUTCOME, control takes EDGE. That
   is NO_EDGE if it goes on to another jump of the test.  */
struct body_outcome
{
  uint32_t test, outcome, edge;
  /* One of the above, or the call statement that returns the operand.  */
  uint32_t origin;
};

/* A loop whose trips the compiler knows a bound of.  */
struct body_loop
{
  uint32_t header;
  double trips;  /* The most runs of that block for one entry.  */
  bool is_exact; /* It never has fewer.  */
};

/* Block 0 is the entry.  Statements are in reverse postorder, and edges in
   order of SRC.  */
struct body
{
  size_t n_frames, n_statements, n_blocks, n_edges;
  const struct body_frame *frames;
  const struct body_statement *statements;
  const struct body_edge *edges;
  const double *guesses; /* The guessed runs of each block for one entry.  */
  size_t n_loops;
  const struct body_loop *loops;
  size_t n_outcomes;
  const struct body_outcome *outcomes; /* In order of TEST.  */
};

/* The guessed runs for one entry: of the busiest block, and of all blocks.
   Both are at least 1.  */
double busiest_guess (const struct body *body);
double total_guess (const struct body *body);

struct dominance;
void body_dominance_init (struct dominance *dominance,
                          const struct body *body);

/* Each of these returns an array, which the caller frees.  */

/* For each frame, the block where it begins; 0 if it has no statement.  */
uint32_t *find_entry_blocks (const struct body *body);

/* For each frame, whether it spans several blocks.  */
bool *find_branching_frames (const struct body *body);

#endif
