/* A spanning tree of a network, and the cycles that the other arcs close.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_FLOW_TREE_H
#define AFDO_FLOW_TREE_H

#include "common/flow/network.h"

struct tree_step
{
  uint32_t arc;
  enum direction direction;
};

struct tree_node
{
  uint32_t parent;
  /* The step to the parent.  The children of the root have none, and NO_INDEX
     for an arc.  Nothing can be sent down from the root.  */
  struct tree_step up;
  uint32_t visit;
};

/* Only parents are stored, so that the work of an exchange follows the length
   of its cycle, which is short in most control-flow graphs, and not the size
   of the subtree that moves, which is not.  */
struct tree
{
  struct network *network;
  /* The network's nodes, and then the root.  */
  struct tree_node *nodes;
  uint32_t root, n_visits;
  bool *has_arc;

  /* The last cycle found, in order from its topmost node: down the tree, over
     the arc at index CLOSING, and up again.  */
  struct tree_step *cycle;
  uint32_t length, closing;

  uint64_t random;
};

/* Span NETWORK so that every step up has room.  */
void tree_init (struct tree *tree, struct network *network);
void tree_deinit (struct tree *tree);

/* Find the cycle that CLOSING makes with the tree.  Return false if that takes
   more than LIMIT steps up from either end.  */
bool tree_find_cycle (struct tree *tree, struct tree_step closing,
                      uint32_t limit);

/* Send AMOUNT, which may be negative, round the cycle.  */
void tree_send (struct tree *tree, int64_t amount);

/* Take the closing arc into the tree, in place of step LEAVING of the
   cycle.  */
void tree_exchange (struct tree *tree, uint32_t leaving);

/* Put the N STEPS in an order that is arbitrary, but the same on every run.
   Taken in program order, cycles pass a change along one block at a time.  */
void tree_shuffle (struct tree *tree, struct tree_step *steps, size_t n);

#endif
