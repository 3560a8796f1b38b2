/* Networks, walks over them, and the costs of their arcs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/flow/network.h"

void
network_add_arc (struct network *network, uint32_t src, uint32_t dest,
                 double guess)
{
  struct arc arc = { .src = src,
                     .dest = dest,
                     .upper = UNBOUNDED,
                     .guess = guess,
                     .ideal = NO_IDEAL };
  arrput (network->arcs, arc);
}

void
network_deinit (struct network *network)
{
  arrfree (network->arcs);
}

void
adjacency_init (struct adjacency *adjacency, const struct network *network)
{
  adjacency->network = network;
  for (enum direction way = FORWARD; way <= BACKWARD; way++)
    {
      uint32_t *first = XNEWVEC (uint32_t, network->n_nodes);
      uint32_t *next = XNEWVEC (uint32_t, arrlenu (network->arcs));
      for (uint32_t node = 0; node < network->n_nodes; node++)
        first[node] = NO_INDEX;
      for (uint32_t a = arrlenu (network->arcs); a-- > 0;)
        {
          uint32_t node = arc_target (&network->arcs[a], opposite (way));
          next[a] = first[node];
          first[node] = a;
        }
      adjacency->first[way] = first;
      adjacency->next[way] = next;
    }
}

void
adjacency_deinit (struct adjacency *adjacency)
{
  for (enum direction way = FORWARD; way <= BACKWARD; way++)
    {
      free (adjacency->first[way]);
      free (adjacency->next[way]);
    }
}

void
adjacency_flood (const struct adjacency *adjacency, uint32_t start,
                 enum direction direction, bool *marked)
{
  if (marked[start])
    return;
  AUTO_ARRAY uint32_t *pending = NULL;
  marked[start] = true;
  arrput (pending, start);
  while (arrlen (pending) > 0)
    for (uint32_t a = adjacency->first[direction][arrpop (pending)];
         a != NO_INDEX; a = adjacency->next[direction][a])
      {
        const struct arc *arc = &adjacency->network->arcs[a];
        uint32_t node = arc_target (arc, direction);
        if (arc->upper > 0 && !marked[node])
          {
            marked[node] = true;
            arrput (pending, node);
          }
      }
}

void
network_reset_bounds (struct network *network, uint32_t root)
{
  ARRAY_FOR_EACH (arc, network->arcs)
    {
      arc->lower = 0;
      arc->upper = UNBOUNDED;
    }
  SCOPED (adjacency) adjacency;
  adjacency_init (&adjacency, network);
  AUTO_FREE bool *reached = XCNEWVEC (bool, network->n_nodes);
  adjacency_flood (&adjacency, root, FORWARD, reached);
  ARRAY_FOR_EACH (arc, network->arcs)
    if (!reached[arc->src])
      arc->upper = 0;
}

static int
compare_starts (const void *a, const void *b)
{
  return COMPARE (((const struct piece *)a)->start,
                  ((const struct piece *)b)->start);
}

/* Turn the N KINKS, each a change of slope, into pieces at OUT, which may
   overlap them from below.  Return the number of pieces.  */
static uint32_t
accumulate_kinks (struct piece *kinks, uint32_t n, struct piece *out)
{
  /* The first and the last are at the bounds, so already in place.  */
  if (n > 3)
    qsort (kinks + 1, n - 2, sizeof *kinks, compare_starts);
  uint32_t n_out = 0;
  int64_t slope = 0;
  for (uint32_t i = 0; i < n; i++)
    {
      int64_t start = kinks[i].start;
      slope += kinks[i].slope;
      if (n_out == 0 || out[n_out - 1].start != start)
        n_out++;
      out[n_out - 1] = (struct piece){ start, slope };
    }
  return n_out;
}

/* Whether PENALTY changes the slope between the bounds of ARC.  */
static bool
makes_kink (const struct penalty *penalty, const struct arc *arc)
{
  return (penalty->flow > arc->lower && penalty->flow < arc->upper
          && penalty->below + penalty->above > 0);
}

void
costs_init (struct costs *costs, const struct network *network,
            const struct penalty *penalties)
{
  const struct arc *arcs = network->arcs;
  size_t n_arcs = arrlenu (arcs);
  uint32_t *first = costs->first = XCNEWVEC (uint32_t, n_arcs + 1);
  ARRAY_FOR_EACH (penalty, penalties)
    first[penalty->arc + 1] += makes_kink (penalty, &arcs[penalty->arc]);
  for (size_t a = 0; a < n_arcs; a++)
    first[a + 1] += first[a] + 2;

  struct piece *pieces = costs->pieces = XNEWVEC (struct piece, first[n_arcs]);
  AUTO_FREE uint32_t *n_kinks = XCNEWVEC (uint32_t, n_arcs);
  for (size_t a = 0; a < n_arcs; a++)
    {
      pieces[first[a]] = (struct piece){ arcs[a].lower, 0 };
      pieces[first[a + 1] - 1] = (struct piece){ arcs[a].upper, 0 };
    }
  ARRAY_FOR_EACH (penalty, penalties)
    {
      uint32_t a = penalty->arc;
      pieces[first[a]].slope
          += penalty->flow > arcs[a].lower ? -penalty->below : penalty->above;
      if (makes_kink (penalty, &arcs[a]))
        pieces[first[a] + ++n_kinks[a]]
            = (struct piece){ penalty->flow, penalty->below + penalty->above };
    }

  uint32_t n_pieces = 0;
  for (size_t a = 0; a < n_arcs; a++)
    {
      struct piece *kinks = pieces + first[a];
      first[a] = n_pieces;
      n_pieces += accumulate_kinks (kinks, n_kinks[a] + 2, pieces + n_pieces);
    }
  first[n_arcs] = n_pieces;
}

void
costs_deinit (struct costs *costs)
{
  free (costs->pieces);
  free (costs->first);
}

int64_t
costs_ideal (const struct costs *costs, uint32_t arc)
{
  const struct piece *first = &costs->pieces[costs->first[arc]];
  const struct piece *end = &costs->pieces[costs->first[arc + 1] - 1];
  const struct piece *piece = first;
  while (piece < end && piece->slope < 0)
    piece++;
  if (piece == end || piece->slope > 0)
    return piece->start;
  if (piece == first || piece + 1 == end)
    return NO_IDEAL;
  return (piece[0].start + piece[1].start) / 2;
}
