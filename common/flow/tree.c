/* A spanning tree of a network, and the cycles that the other arcs close.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/flow/tree.h"

/* Hang from TOP, breadth first, all loose nodes that can send flow to it.
   QUEUE has space for every node.  */
static void
grow (struct tree *tree, const struct adjacency *adjacency, uint32_t top,
      uint32_t *queue)
{
  size_t n_queued = 0;
  queue[n_queued++] = top;
  for (size_t i = 0; i < n_queued; i++)
    for (enum direction down = FORWARD; down <= BACKWARD; down++)
      for (uint32_t a = adjacency->first[down][queue[i]]; a != NO_INDEX;
           a = adjacency->next[down][a])
        {
          const struct arc *arc = &tree->network->arcs[a];
          uint32_t child = arc_target (arc, down);
          if (tree->nodes[child].parent != NO_INDEX
              || arc_room (arc, opposite (down)) == 0)
            continue;
          tree->nodes[child].parent = queue[i];
          tree->nodes[child].up = (struct tree_step){ a, opposite (down) };
          tree->has_arc[a] = true;
          queue[n_queued++] = child;
        }
}

void
tree_init (struct tree *tree, struct network *network)
{
  uint32_t root = network->n_nodes;
  *tree = (struct tree){ .network = network,
                         .nodes = XNEWVEC (struct tree_node, root + 1),
                         .root = root,
                         .has_arc = XCNEWVEC (bool, arrlenu (network->arcs)),
                         .cycle = XNEWVEC (struct tree_step, root + 1) };
  for (uint32_t node = 0; node <= root; node++)
    tree->nodes[node]
        = (struct tree_node){ NO_INDEX, { NO_INDEX, FORWARD }, 0 };

  SCOPED (adjacency) adjacency;
  adjacency_init (&adjacency, network);
  AUTO_FREE uint32_t *queue = XNEWVEC (uint32_t, root);
  for (uint32_t node = 0; node < root; node++)
    if (tree->nodes[node].parent == NO_INDEX)
      {
        tree->nodes[node].parent = root;
        grow (tree, &adjacency, node, queue);
      }
}

void
tree_deinit (struct tree *tree)
{
  free (tree->nodes);
  free (tree->has_arc);
  free (tree->cycle);
}

/* Return the lowest common ancestor of A and B, or NO_INDEX if it is more than
   LIMIT steps above one of them.  */
static uint32_t
find_apex (struct tree *tree, uint32_t a, uint32_t b, uint32_t limit)
{
  uint32_t visit = ++tree->n_visits;
  uint32_t climbers[] = { a, b };
  for (uint32_t height = 0; height <= limit; height++)
    for (int i = 0; i < 2; i++)
      if (climbers[i] != NO_INDEX)
        {
          struct tree_node *node = &tree->nodes[climbers[i]];
          if (node->visit == visit)
            return climbers[i];
          node->visit = visit;
          climbers[i] = node->parent;
        }
  return NO_INDEX;
}

static struct tree_step
reversed (struct tree_step step)
{
  return (struct tree_step){ step.arc, opposite (step.direction) };
}

bool
tree_find_cycle (struct tree *tree, struct tree_step closing, uint32_t limit)
{
  const struct arc *arc = &tree->network->arcs[closing.arc];
  uint32_t from = arc_target (arc, opposite (closing.direction));
  uint32_t to = arc_target (arc, closing.direction);
  uint32_t apex = find_apex (tree, from, to, limit);
  if (apex == NO_INDEX)
    return false;

  const struct tree_node *nodes = tree->nodes;
  struct tree_step *cycle = tree->cycle;
  uint32_t length = 0;
  for (uint32_t node = from; node != apex; node = nodes[node].parent)
    cycle[length++] = reversed (nodes[node].up);
  for (uint32_t i = 0; i < length / 2; i++)
    {
      struct tree_step step = cycle[i];
      cycle[i] = cycle[length - 1 - i];
      cycle[length - 1 - i] = step;
    }
  tree->closing = length;
  cycle[length++] = closing;
  for (uint32_t node = to; node != apex; node = nodes[node].parent)
    cycle[length++] = nodes[node].up;
  tree->length = length;
  return true;
}

void
tree_send (struct tree *tree, int64_t amount)
{
  if (amount == 0)
    return;
  for (uint32_t i = 0; i < tree->length; i++)
    tree->network->arcs[tree->cycle[i].arc].flow
        += sign_of (tree->cycle[i].direction) * amount;
}

void
tree_exchange (struct tree *tree, uint32_t leaving)
{
  if (leaving == tree->closing)
    return;
  uint32_t leaving_arc = tree->cycle[leaving].arc;
  struct tree_step up = tree->cycle[tree->closing];
  if (leaving > tree->closing)
    up = reversed (up);
  tree->has_arc[up.arc] = true;
  if (leaving_arc != NO_INDEX)
    tree->has_arc[leaving_arc] = false;

  /* Turn over the path from the closing arc up to the leaving one.  */
  const struct arc *arc = &tree->network->arcs[up.arc];
  uint32_t parent = arc_target (arc, up.direction);
  uint32_t node = arc_target (arc, opposite (up.direction));
  do
    {
      struct tree_node old = tree->nodes[node];
      tree->nodes[node].parent = parent;
      tree->nodes[node].up = up;
      parent = node;
      node = old.parent;
      up = reversed (old.up);
    }
  while (up.arc != leaving_arc);
}

void
tree_shuffle (struct tree *tree, struct tree_step *steps, size_t n)
{
  for (; n > 1; n--)
    {
      /* Knuth's linear congruential generator.  */
      tree->random = tree->random * UINT64_C (6364136223846793005) + 1;
      size_t other = (tree->random >> 32) * n >> 32;
      struct tree_step step = steps[other];
      steps[other] = steps[n - 1];
      steps[n - 1] = step;
    }
}
