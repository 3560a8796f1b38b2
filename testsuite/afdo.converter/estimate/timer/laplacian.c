/* Tests of the solver for Laplacian systems.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/timer/laplacian.h"
#include "testsuite/support/check.h"

#include <math.h>

/* Return a random tree of N_NODES nodes with N_EXTRA more arcs.  */
static struct arc_ends *
random_arcs (uint32_t n_nodes, uint32_t n_extra)
{
  struct arc_ends *arcs = NULL;
  for (uint32_t i = 1; i < n_nodes + n_extra; i++)
    {
      uint32_t from = i < n_nodes ? i : 1 + random_below (n_nodes - 1);
      arrput (arcs, ((struct arc_ends){ from, random_below (from) }));
    }
  return arcs;
}

TEST (series_and_parallel)
{
  AUTO_ARRAY struct arc_ends *arcs = NULL;
  arrput (arcs, ((struct arc_ends){ 0, 1 }));
  arrput (arcs, ((struct arc_ends){ 1, 2 }));
  arrput (arcs, ((struct arc_ends){ 2, 1 }));
  SCOPED (laplacian) laplacian;
  CHECK (laplacian_init (&laplacian, 4, arcs));
  double nodes[] = { 6, 0, -6, 0 };
  laplacian_solve (&laplacian, (double[]){ 3, 0.5, 1.5 }, nodes);
  CHECK_NEAR (nodes[0] - nodes[1], 2, 1e-12);
  CHECK_NEAR (nodes[1] - nodes[2], 3, 1e-12);
  CHECK_NEAR (nodes[3], 0, 0);
}

TEST (currents_balance_at_every_node)
{
  for (int seed = 0; seed < 200; seed++)
    {
      random_seed (seed);
      uint32_t n_nodes = 2 + random_below (60);
      AUTO_ARRAY struct arc_ends *arcs
          = random_arcs (n_nodes, random_below (80));
      AUTO_FREE double *conductances = XNEWVEC (double, arrlenu (arcs));
      AUTO_FREE double *fed = XCNEWVEC (double, n_nodes);
      for (size_t i = 0; i < arrlenu (arcs); i++)
        {
          conductances[i] = pow (10, (double)random_below (9) - 4);
          double current = (double)random_below (10);
          fed[arcs[i].from] += current;
          fed[arcs[i].to] -= current;
        }

      SCOPED (laplacian) laplacian;
      CHECK (laplacian_init (&laplacian, n_nodes, arcs));
      AUTO_FREE double *potentials
          = xmemdup (fed, n_nodes * sizeof *fed, n_nodes * sizeof *fed);
      laplacian_solve (&laplacian, conductances, potentials);
      for (size_t i = 0; i < arrlenu (arcs); i++)
        {
          double drop = potentials[arcs[i].from] - potentials[arcs[i].to];
          fed[arcs[i].from] -= drop * conductances[i];
          fed[arcs[i].to] += drop * conductances[i];
        }
      for (uint32_t node = 0; node < n_nodes; node++)
        CHECK_NEAR (fed[node], 0, 1e-4);
    }
}

TEST (a_dense_graph_is_refused)
{
  AUTO_ARRAY struct arc_ends *arcs = random_arcs (3000, 6000);
  SCOPED (laplacian) laplacian;
  CHECK (!laplacian_init (&laplacian, 3000, arcs));
}

TEST (a_resistance_is_the_drop_that_a_unit_of_current_makes)
{
  for (int seed = 0; seed < 50; seed++)
    {
      random_seed (seed);
      uint32_t n_nodes = 2 + random_below (30);
      AUTO_ARRAY struct arc_ends *arcs
          = random_arcs (n_nodes, random_below (40));
      AUTO_FREE double *conductances = XNEWVEC (double, arrlenu (arcs));
      AUTO_FREE double *resistances = XNEWVEC (double, arrlenu (arcs));
      for (size_t i = 0; i < arrlenu (arcs); i++)
        conductances[i] = pow (10, (double)random_below (7) - 3);
      SCOPED (laplacian) laplacian;
      CHECK (laplacian_init (&laplacian, n_nodes, arcs));
      laplacian_resistances (&laplacian, conductances, resistances);
      for (size_t i = 0; i < arrlenu (arcs); i++)
        {
          AUTO_FREE double *nodes = XCNEWVEC (double, n_nodes);
          nodes[arcs[i].from] = 1;
          nodes[arcs[i].to] = -1;
          laplacian_solve (&laplacian, conductances, nodes);
          CHECK_NEAR ((nodes[arcs[i].from] - nodes[arcs[i].to])
                          / resistances[i],
                      1, 1e-6);
        }
    }
}
