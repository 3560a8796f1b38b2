/* One function as a circulation, with its samples.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_TIMER_GRAPH_H
#define AFDO_ESTIMATE_TIMER_GRAPH_H

#include "converter/estimate/timer/circulation.h"
#include "converter/estimate/timer/model.h"

struct graph_block
{
  /* Those on its first instruction, where the time to get there shows.  */
  double arrival_samples;
  double predicted_arrival_samples;
  double density; /* The raw samples for each of its instructions.  */
  double weight;  /* What the samples of one of them count for.  */
  /* How much its samples look like those after a misprediction, 0 to 1.  */
  double signature;
  /* The part of its flow that may start after a misprediction.  */
  double stalled_flow;
  uint32_t exit_arc;       /* Out of the function, or NO_ARC.  */
  uint32_t dispatcher_arc; /* Of the dispatcher that it jumps to, or NO_ARC. */
};

/* A transfer of control: an arc that leads on from another.  */
struct timer_transfer
{
  uint32_t arc;
  uint32_t source_arc; /* What it takes a share of, or NO_ARC.  */
  uint32_t dest;       /* A block, or NO_BLOCK.  */
  enum cost_class cost : 8;
  enum edge_class guess : 8;
  bool is_hidden; /* It takes no time that samples show.  */
  bool is_choice; /* It is not the only way on from SOURCE_ARC.  */
  /* The share of that which the raw samples give it, if they give any.  */
  double raw_share;
};

/* The samples of one instruction, or the lack of any for several of one class
   in one block.  */
struct observation
{
  uint32_t block, n_instructions;
  enum cost_class cost;
  bool is_first; /* It is of the block's first instruction alone.  */
  bool may_wait; /* It is of a load, or has many samples just past one.  */
  double samples;
};

/* Flows are in samples for each cycle of cost.  The arrays are stb arrays.  */
struct timer_graph
{
  const struct machine_function *code;
  /* Arc N is block N.  The others lead from a block to a block, to the outside
     or to a dispatcher, and back.  */
  struct circulation flows;
  uint32_t entry_arc;
  /* The shares of the entries that are by a tail call, through a pointer and
     soon after a stall.  The graph's user keeps them up to date.  */
  double jumped_share, indirect_share, stalled_share;
  double load_weight; /* What samples that may be waiting count for.  */
  bool hides_edges;   /* As in the model.  */
  struct graph_block *blocks;
  struct timer_transfer *transfers;
  struct observation *observations;
  uint32_t *arc_of_edge;
};

/* SAMPLES has a count for each instruction of CODE, or is null for none.  */
void timer_graph_init (struct timer_graph *graph,
                       const struct machine_function *code,
                       const double *samples, const struct timer_model *model);
void timer_graph_deinit (struct timer_graph *graph);

/* BLOCK starts by going to CALLEE, which has SAMPLES.  Look for its signature
   there.  */
void timer_graph_follow_call (struct timer_graph *graph, uint32_t block,
                              const struct machine_function *callee,
                              const double *samples);

/* Return the arc that counts the call or jump at instruction number INDEX.  */
uint32_t timer_graph_call_arc (const struct timer_graph *graph,
                               uint32_t index);

/* Return the flow along edge number EDGE of the code.  */
double timer_graph_edge_flow (const struct timer_graph *graph, uint32_t edge);

static inline double
flow_of (const struct timer_graph *graph, uint32_t arc)
{
  return graph->flows.arcs[arc].flow;
}

#endif
