/* Print the CPU time that the flow solver takes on graphs of several shapes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <time.h>

#include "testsuite/support/flow-graphs.h"

#define LARGE 50000
/* The time for a tangle is about quadratic in its size.  */
#define LARGE_TANGLE 10000
#define SMALL 30
#define N_SMALL_GRAPHS 2000

static double
seconds_of (struct test_graph *graph, void (*solver) (struct flow_graph *))
{
  clock_t start = clock ();
  test_graph_run (graph, solver);
  return (double)(clock () - start) / CLOCKS_PER_SEC;
}

/* Print the mean times over N_GRAPHS, in milliseconds.  */
static void
print_row (enum graph_shape shape, uint32_t n_blocks, uint32_t n_graphs)
{
  double solve = 0, infer = 0, infer_tied = 0;
  for (uint32_t seed = 0; seed < n_graphs; seed++)
    {
      struct graph_recipe recipe
          = { shape,         n_blocks,     seed,
              .hidden = 0.3, .noise = 0.3, .guess_noise = 2 };
      SCOPED (test_graph) graph;
      test_graph_generate (&graph, &recipe);
      solve += seconds_of (&graph, flow_solve);
      infer += seconds_of (&graph, flow_infer);

      recipe.equal_costs = true;
      SCOPED (test_graph) tied;
      test_graph_generate (&tied, &recipe);
      infer_tied += seconds_of (&tied, flow_infer);
    }
  printf ("| %s | %" PRIu32 " | %.3f | %.3f | %.3f |\n", shape_names[shape],
          n_blocks, 1e3 * solve / n_graphs, 1e3 * infer / n_graphs,
          1e3 * infer_tied / n_graphs);
  fflush (stdout);
}

int
main (void)
{
  puts ("| Shape | Blocks | Solve (ms) | Infer (ms) "
        "| Infer, equal costs (ms) |\n"
        "|---|---|---|---|---|");
  print_row (SHAPE_STRUCTURED, SMALL, N_SMALL_GRAPHS);
  for (enum graph_shape shape = 0; shape < N_SHAPES; shape++)
    print_row (shape, shape == SHAPE_TANGLE ? LARGE_TANGLE : LARGE, 1);
  return 0;
}
