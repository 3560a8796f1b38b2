/* Tests of the solver for electrical networks.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/timer/laplacian.h"
#include "testsuite/support/check.h"

#include <math.h>

/* Return a random tree of N_NODES nodes with N_EXTRA more wires.  */
static struct wire *
random_wires (uint32_t n_nodes, uint32_t n_extra)
{
  struct wire *wires = NULL;
  for (uint32_t i = 1; i < n_nodes + n_extra; i++)
    {
      uint32_t from = i < n_nodes ? i : 1 + random_below (n_nodes - 1);
      arrput (wires, ((struct wire){ from, random_below (from) }));
    }
  return wires;
}

TEST (series_and_parallel)
{
  AUTO_ARRAY struct wire *wires = NULL;
  arrput (wires, ((struct wire){ 0, 1 }));
  arrput (wires, ((struct wire){ 1, 2 }));
  arrput (wires, ((struct wire){ 2, 1 }));
  SCOPED (network) network;
  CHECK (network_init (&network, 4, wires));
  double nodes[] = { 6, 0, -6, 0 };
  network_solve (&network, (double[]){ 3, 0.5, 1.5 }, nodes);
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
      AUTO_ARRAY struct wire *wires
          = random_wires (n_nodes, random_below (80));
      AUTO_FREE double *conductances = XNEWVEC (double, arrlenu (wires));
      AUTO_FREE double *fed = XCNEWVEC (double, n_nodes);
      for (size_t i = 0; i < arrlenu (wires); i++)
        {
          conductances[i] = pow (10, (double)random_below (9) - 4);
          double current = (double)random_below (10);
          fed[wires[i].from] += current;
          fed[wires[i].to] -= current;
        }

      SCOPED (network) network;
      CHECK (network_init (&network, n_nodes, wires));
      AUTO_FREE double *potentials
          = xmemdup (fed, n_nodes * sizeof *fed, n_nodes * sizeof *fed);
      network_solve (&network, conductances, potentials);
      for (size_t i = 0; i < arrlenu (wires); i++)
        {
          double drop = potentials[wires[i].from] - potentials[wires[i].to];
          fed[wires[i].from] -= drop * conductances[i];
          fed[wires[i].to] += drop * conductances[i];
        }
      for (uint32_t node = 0; node < n_nodes; node++)
        CHECK_NEAR (fed[node], 0, 1e-4);
    }
}

TEST (a_tangle_is_refused)
{
  AUTO_ARRAY struct wire *wires = random_wires (3000, 6000);
  SCOPED (network) network;
  CHECK (!network_init (&network, 3000, wires));
}
