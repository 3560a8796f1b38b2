/* Solving the Laplacian system of a graph, as for an electrical network.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_TIMER_LAPLACIAN_H
#define AFDO_ESTIMATE_TIMER_LAPLACIAN_H

#include <stdbool.h>
#include <stdint.h>

struct arc_ends
{
  uint32_t from, to;
};

/* The shape of a graph, prepared for solving it many times with different
   conductances.  The arrays are stb arrays, and nodes in them are numbered in
   the order of their elimination.  */
struct laplacian
{
  uint32_t *ranks; /* That number, for each of the user's nodes.  */
  /* The neighbours that node N has when it is eliminated, in order, are from
     FIRST_LINK[N] up to FIRST_LINK[N + 1].  */
  uint32_t *first_link, *neighbours;
  uint32_t *link_of_arc;
};

/* Prepare for a graph of N_NODES nodes and the stb array ARCS, each of which
   joins two different nodes.  Return false if it is too dense to solve in
   time near its size.  */
bool laplacian_init (struct laplacian *laplacian, uint32_t n_nodes,
                     const struct arc_ends *arcs);
void laplacian_deinit (struct laplacian *laplacian);

/* Given the positive CONDUCTANCES of the arcs, replace the current fed into
   each node, in NODES, by its potential.  */
void laplacian_solve (const struct laplacian *laplacian,
                      const double *conductances, double *nodes);

/* Likewise set RESISTANCES to that of the whole graph between the ends of each
   arc.  */
void laplacian_resistances (const struct laplacian *laplacian,
                            const double *conductances, double *resistances);

#endif
