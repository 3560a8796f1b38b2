/* Electrical networks: the linear algebra of least squares on a graph.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_TIMER_LAPLACIAN_H
#define AFDO_ESTIMATE_TIMER_LAPLACIAN_H

#include <stdbool.h>
#include <stdint.h>

struct wire
{
  uint32_t from, to;
};

/* The shape of a network, prepared for solving it many times with different
   conductances.  The arrays are stb arrays, and nodes in them are numbered in
   the order of their elimination.  */
struct network
{
  uint32_t *ranks; /* That number, for each of the user's nodes.  */
  /* The neighbours that node N has when it is eliminated, in order, are from
     FIRST_LINK[N] up to FIRST_LINK[N + 1].  */
  uint32_t *first_link, *neighbours;
  uint32_t *link_of_wire;
};

/* Prepare the network of N_NODES nodes and the stb array WIRES, each of which
   joins two different nodes.  Return false if it is too tangled to solve in
   time near its size.  */
bool network_init (struct network *network, uint32_t n_nodes,
                   const struct wire *wires);
void network_deinit (struct network *network);

/* Given the positive CONDUCTANCES of the wires, replace the current fed into
   each node, in NODES, by its potential.  */
void network_solve (const struct network *network, const double *conductances,
                    double *nodes);

#endif
