/* What plain samples are assumed to say about the code that they hit.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_TIMER_MODEL_H
#define AFDO_ESTIMATE_TIMER_MODEL_H

#include "converter/binary/machine/machine.h"

/* What an instruction takes on average.  */
#define CYCLES_PER_INSTRUCTION 0.5

/* What the time before a sample was spent on.  */
enum cost_class
{
  COST_MOVE,
  COST_INTEGER,
  COST_CONDITION, /* Integer work just before a conditional jump.  */
  COST_LOAD,
  COST_STORE,
  COST_PUSH,
  COST_POP,
  COST_FLOAT,
  COST_SLOW,
  COST_RETURN, /* From a call.  */
  /* The rest are ways to reach the start of a block.  */
  COST_CALL,
  COST_JUMP,
  COST_INDIRECT_JUMP,
  COST_NOT_TAKEN,
  COST_TAKEN,
  N_COST_CLASSES
};

/* The time of an instruction, for each execution.  Few samples follow the laws
   of chance.  With many, what limits their weight is how much the time varies
   among instructions: below CYCLES as they overlap, and above it as they
   stall.  */
struct cost
{
  double cycles; /* The typical time, not the mean.  */
  /* However hot the code, having no samples weighs against a count only as
     much as missing 1 / OVERLAP samples would in cold code.  */
  double overlap;
  /* Likewise, the largest pile weighs like 1 / STALL samples.  */
  double stall;
};

/* What the compiler's layout says about an edge.  */
enum edge_class
{
  EDGE_FALL_THROUGH,
  EDGE_SHORT, /* Falling into so little code that it may show no samples.  */
  EDGE_FORWARD,
  EDGE_BACKWARD,
  EDGE_LOOP_EXIT, /* Past a backward jump.  */
  EDGE_CASE,
  EDGE_UNLIKELY, /* To a cold part, a handler or a call that never returns.  */
  N_EDGE_CLASSES
};

struct timer_model
{
  struct cost costs[N_COST_CLASSES];
  /* What the first instruction of a block adds, as it may wait to be
     fetched.  */
  struct cost fetch;
  /* What a side of a branch that is hardly ever taken adds: to its edge, to
     its first instruction, and to the entry of a callee near its start.  */
  struct cost misprediction, recovery, call_recovery;
  struct cost indirection; /* What a call through a pointer adds.  */
  /* How many samples the guess is worth that such an edge is taken.  */
  double guesses[N_EDGE_CLASSES];
  /* Likewise that a branch divides as the raw samples of its sides do.  */
  double raw_guess;
  /* Likewise for a side of a branch whose other side looks mispredicted.  */
  double predicted_guess;
  /* The instructions of a block are often slow together.  Each counts for the
     block's length to the minus this power.  */
  double correlation;
  /* Where a function's loads have this many times the samples of all else, it
     waits for memory, and they count half.  */
  double waiting_odds;
  /* Samples land on the instruction that took the time, not after it.  */
  bool is_precise;
  /* The time of a fused jump shows on the jump, and none just past it.  */
  bool hides_edges;
};

extern const struct timer_model default_timer_model;

/* Return the model for precise samples of instructions rather than time.  */
struct timer_model uniform_timer_model (void);

/* Return the class of the time that INSTRUCTION takes.  Its block ends
   before END.  */
enum cost_class cost_class_of (const struct instruction *instruction,
                               const struct instruction *end);

/* Likewise for the time that it takes to follow EDGE of CODE, with that of an
   instruction fused with its jump.  */
enum cost_class cost_class_of_edge (const struct machine_function *code,
                                    const struct machine_edge *edge);

enum edge_class edge_class_of (const struct machine_function *code,
                               const struct machine_edge *edge);

/* Return the mean of the SAMPLES, which may be null, in BLOCK.  */
double sample_density (const struct machine_block *block,
                       const double *samples);

/* Whether block number BLOCK of CODE ends in a conditional jump that makes one
   operation with the instruction before.  */
bool ends_in_fused_jump (const struct machine_function *code, uint32_t block);

#endif
