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

struct cost
{
  double cycles; /* The mean over many instructions.  */
  /* The variance among them, over that mean.  It is high where a few stall for
     long, so that their samples say little about how often they ran.  */
  double dispersion;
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
  /* What a side of a branch that is hardly ever taken adds to its edge, and
     what a side adds whose samples have the signature of a misprediction.  */
  struct cost misprediction, evident_misprediction;
  /* What a stall on the way to a block adds to its first instruction, and to a
     call near its start.  */
  struct cost recovery, call_recovery;
  struct cost indirection; /* What a call through a pointer adds.  */
  /* How many samples the guess is worth that such an edge is taken.  */
  double guesses[N_EDGE_CLASSES];
  /* Likewise for a side of a branch whose other side has that signature.  */
  double predicted_guess;
  /* No sample lands just past a fused jump, so the edges from one cost
     nothing.  A misprediction stalls the next instruction instead.  */
  bool hides_edges;
};

extern const struct timer_model default_timer_model, hidden_edges_timer_model;

/* Return the model for precise samples of instructions rather than time.  */
struct timer_model uniform_timer_model (void);

/* Return the class of the time that INSTRUCTION takes.  Its block ends
   before END.  */
enum cost_class cost_class_of (const struct instruction *instruction,
                               const struct instruction *end);

/* Likewise for the time that it takes to follow EDGE of CODE.  */
enum cost_class cost_class_of_edge (const struct machine_function *code,
                                    const struct machine_edge *edge);

enum edge_class edge_class_of (const struct machine_function *code,
                               const struct machine_edge *edge);

/* Whether block number BLOCK of CODE ends in a conditional jump that makes one
   operation with the instruction before.  */
bool ends_in_fused_jump (const struct machine_function *code, uint32_t block);

#endif
